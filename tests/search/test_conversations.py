"""A line is ranked as part of a conversation: by its neighbours, its speaker and its day."""

from datetime import UTC, datetime, timedelta

import pytest

from pybrain import Brain, Event, InputError, InputTypeError, Line

MARCH = datetime(2026, 3, 10, 9, tzinfo=UTC)


def steps(passages):
    return [passage.step for passage in passages]


def say(brain, *lines, time=MARCH, source="chat"):
    return brain.extend((Line(*line.split(": ", 1), time=time) for line in lines), source=source)


def test_an_answer_is_found_by_the_words_of_its_question(brain):
    say(brain, "Sam: Lovely weather.", "Dana: It is.", "Sam: Which restaurant do you like best?", "Dana: Luigi's!")
    assert sorted(steps(brain.search("Which restaurant does Dana like best?", 2))) == [3, 4]
    assert steps(brain.search("restaurant")) == [3, 4]


def test_keywords_find_no_other_neighbour_than_a_reply(brain):
    say(brain, "Sam: Morning.", "Dana: I adopted a greyhound.", "Sam: How lovely for you and all of your family.")
    assert steps(brain.search("greyhound")) == [2]
    assert steps(brain.search("Who has a greyhound?")) == [2, 3, 1]


def test_a_run_of_short_messages_is_one_turn(brain):
    say(
        brain, "Dana: new job", "Dana: finally", "Dana: ha", "Dana: so", "Dana: at Acme", "Sam: wow", "Cy: hm", "Al: oh"
    )
    assert sorted(steps(brain.search("Where is the job?"))) == [1, 2, 3, 4, 5, 6, 7]


def test_other_records_are_found_by_their_own_words_alone(brain):
    brain.tell("Nobody polished the lantern, sadly. The rain would not stop, though.", source="tale")
    brain.extend([Event("Ann", "picks_up", "lantern"), Event("Bob", "enters", "hall")])
    assert sorted(steps(brain.search("Who polished the lantern?"))) == [1, 3]


def test_neighbours_are_of_one_source_and_not_across_a_long_pause(brain):
    say(brain, "Sam: Where is the spare key?")
    say(brain, "Cy: In my opinion, no.", source="another")
    say(brain, "Dana: Under the mat.")
    say(brain, "Cy: Good morning.", time=MARCH + timedelta(days=1))
    assert sorted(steps(brain.search("Where is the spare key?"))) == [1, 3]


def test_a_line_that_does_not_count_lends_no_words(brain):
    say(brain, "Dana: Guess what.", "Sam: Is the password swordfish?", "Dana: Yes.")
    assert brain.search("Is it swordfish?", at=1) == []
    brain.retract(2)
    assert brain.search("Is it swordfish?") == brain.search("swordfish") == []


@pytest.mark.parametrize("name", ["Dana", "dana", "Dana Reyes", "Reyes", "Dee"])
def test_the_speaker_whom_a_question_names_comes_before_one_who_greets_them(brain, name):
    say(brain, "Dana Reyes: I paint on weekends.", "Sam: Nice, Dana! I paint too.")
    brain.alias("Dee", "Dana Reyes", source="names")
    assert [one.step for one in brain.search(f"What does {name} paint?") if one.speaker] == [1, 2]


def test_a_speaker_may_have_a_common_word_for_a_name(brain):
    say(brain, "Will: I keep bees.", "Sam: I keep bees.")
    assert steps(brain.search("What does Will keep?"))[0] == 1
    assert steps(brain.search("Who will keep bees?"))[0] == 2


def test_a_speakers_name_is_a_word_of_other_records(brain):
    say(brain, "Dana: Hello.")
    brain.extend(Event(name, "sets", "city", value="Oslo") for name in ("Dana", "Sam"))
    assert steps(brain.search("What is Dana's city?"))[0] == 2


@pytest.mark.parametrize(
    ("asked", "best"), [("in March 2026", 1), ("on 6 April 2026", 2), ("in May", 3), ("on 2026-04-04", 2)]
)
def test_a_date_in_the_question_favours_that_time_and_the_week_after(brain, asked, best):
    for days, place in ((0, "Oslo"), (27, "Rome"), (70, "Lima")):
        say(brain, f"Dana: I flew to {place}.", time=MARCH + timedelta(days))
    assert steps(brain.search(f"Where did Dana fly {asked}?"))[0] == best


def test_a_day_alone_finds_its_lines_by_the_brains_clock():
    brain = Brain(clock=lambda: MARCH + timedelta(days=1))
    say(brain, "Sam: Old news.", time=MARCH - timedelta(days=30))
    say(brain, "Dana: The boiler broke.")
    assert steps(brain.search("What was said yesterday?")) == [2]


def test_when_favours_a_line_that_says_when(brain):
    say(brain, "Dana: I ran the race last week.", "Dana: I ran the race with joy.")
    assert steps(brain.search("When did Dana run the race?")) == [1, 2]
    assert steps(brain.search("Did Dana run the race?")) == [2, 1]


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"speaker": "dana"}, [1, 3]),
        ({"speaker": "Dee"}, [1, 3]),
        ({"speaker": "Nobody"}, []),
        ({"source": "work"}, [3]),
        ({"since": MARCH + timedelta(days=1)}, [3, 4]),
        ({"until": MARCH + timedelta(days=1)}, [1, 2]),
        ({"since": 2, "until": 4}, [2, 3]),
        ({"speaker": "Dana", "until": datetime(2026, 3, 11)}, [1]),
    ],
)
def test_filters_leave_only_what_passes_them(brain, filters, found):
    say(brain, "Dana: tea", "Sam: tea")
    say(brain, "Dana: tea", time=MARCH + timedelta(days=1), source="work")
    brain.append(Event("Dana", "picks_up", "tea"))
    brain.alias("Dee", "Dana")
    assert sorted(steps(brain.search("tea", **filters))) == found


def test_a_line_that_a_filter_hides_still_lends_its_words(brain):
    say(brain, "Sam: Which colour?", "Dana: Teal.")
    assert steps(brain.search("colour", speaker="Dana")) == [2]


@pytest.mark.parametrize("filters", [{"since": "2026-03-01"}, {"until": -1}, {"speaker": 5}, {"source": 5}])
def test_a_filter_of_the_wrong_kind_is_an_error(brain, filters):
    with pytest.raises((InputError, InputTypeError), match=f"{next(iter(filters))}|step"):
        brain.search("tea", **filters)


def marks(brain, words, **options):
    return {one.step: one.superseded_by for one in brain.search(words, **options)}


def test_a_value_that_was_changed_is_marked_as_of_the_moment(brain):
    brain.extend(Event("Dana", "sets", "city", value=city) for city in ("Oslo", "Rome", "Oslo", "Lima"))
    brain.append(Event("Dana", "sets", "job", value="nurse"))
    assert marks(brain, "Dana") == {1: 4, 2: 4, 3: 4, 4: None, 5: None}
    assert marks(brain, "Dana", at=3) == {1: None, 2: 3, 3: None}
    brain.retract(4)
    assert marks(brain, "Oslo") == {1: None, 3: None}


def test_a_late_event_is_superseded_by_an_earlier_step_and_a_plan_supersedes_nothing(brain):
    for city, year in (("Rome", 2020), ("Oslo", 2010), ("Mars", 2999)):
        brain.append(Event("Dana", "sets", "city", value=city, time=MARCH.replace(year=year)))
    assert marks(brain, "Dana") == {1: None, 2: 1}


def test_a_move_a_holder_and_a_told_fact_are_marked_too(brain):
    for sentence in ("Ann went to the hall.", "Ann took the key.", "Ann went to the loft.", "Ann gave the key to Bob."):
        brain.tell(sentence)
    for sentence in ("Ann works at Acme.", "Ann likes tea.", "Ann works at Globex.", "Ann likes jazz."):
        brain.tell(sentence)
    assert marks(brain, "Ann") == {1: 3, 2: 4, 3: None, 4: None, 5: 7, 6: None, 7: None, 8: None}


@pytest.mark.parametrize("first", ["Ann", "Bob"])
def test_a_sentence_is_marked_only_once_all_that_it_told_is_superseded(brain, first):
    brain.tell(f"Ann and Bob went to the kitchen. {first} went to the cellar.")
    assert list(marks(brain, "kitchen").values()) == [None]
    brain.tell(f"{'Bob' if first == 'Ann' else 'Ann'} went to the loft.")
    assert list(marks(brain, "kitchen").values()) == [4]


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("dentist on March 20th", "What is planned for March 20th?"),
        ("I moved to Leeds in 2019", "What was planned in 2019?"),
        ("Dana is a vet", "What has Dana planned?"),
        ("who are you?", "who are you?"),
        ("Will owns a dog", "Will?"),
    ],
)
def test_a_line_is_found_by_a_date_or_a_name_in_its_own_words(brain, said, asked):
    say(brain, f"Bob: {said}", time=MARCH - timedelta(days=20))
    say(brain, "Dana: hi", "Cy: nothing planned", time=MARCH + timedelta(days=60))
    assert 1 in steps(brain.search(asked))


def test_among_keywords_a_speakers_name_is_a_word_too(brain):
    say(brain, "Ann: I installed Claude Code", *["Claude: Here is the code."] * 20)
    assert steps(brain.search("Claude Code"))[0] == 1


def test_speakers_with_like_names_stay_apart(brain):
    say(brain, "Daniel: I adopted a cat")
    say(brain, "Danielle: I adopted a rat", time=MARCH + timedelta(days=2))
    assert [steps(brain.search(f"What did {name} adopt?"))[0] for name in ("Daniel", "Danielle")] == [1, 2]


@pytest.mark.parametrize("clock", ["08:00+09:00", "20:00-08:00"])
def test_a_day_is_the_speakers_own(clock):
    times = [datetime.fromisoformat(f"2026-03-{day}T{clock}") for day in ("09", "10", "11")]
    brain = Brain(clock=lambda: times[2])
    brain.extend(Line("Ann", "we had sushi", time=time) for time in times)
    assert [steps(brain.search(f"What happened {day}?"))[0] for day in ("on 10 March 2026", "yesterday")] == [2, 2]


def test_a_date_in_a_question_hides_no_passage_that_tells_of_it_later(brain):
    say(brain, "Dana: I was in Rome two days ago.")
    assert steps(brain.ask("Where was Dana on 2026-03-08?").passages) == [1]
    assert brain.ask("Where was Dana?", at=datetime(2026, 3, 8)).passages == ()
