import random
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from pybrain import Brain, Entry, Event, InputError, Line, check, extract_links, read_transcript
from pybrain.causal.view import LinkView
from pybrain.records import Linking

GAME = """\
Sam: You stand in a cellar.
Mira: I take the key.
Sam: The key is cold.
Tobin: I take the crown.
Sam: No, it is bolted to the throne.
Mira: I open the chest.
Sam: The door bursts open, and you fall.
Tobin: Is the road empty?
Sam: Yes, the road is empty.
"""
MORE = "Mira: I give the key to Tobin.\nSam: He pockets it.\n"


@pytest.fixture
def game(tmp_path):
    (path := tmp_path / "game.txt").write_text(GAME)
    return path


def events(brain):
    """Those that stand."""
    entries = brain.log.get_range(1, len(brain))
    gone = {
        step for one in entries for first, last in getattr(one.record, "ranges", ()) for step in range(first, last + 1)
    }
    return [
        (one.record.subject, one.record.action, one.record.object)
        for one in entries
        if isinstance(one.record, Event) and one.step not in gone
    ]


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


def test_ingest_stores_the_links_that_the_kernel_finds(path, game):
    with Brain(path) as brain:
        source = brain.ingest(game, gm="Sam").source
    expected = extract_links(read_transcript(game), "Sam", session_id=source)
    assert query(path, "SELECT id, actor, score FROM causal_links") == [
        (one.id, one.actor, one.score) for one in expected
    ]
    indexes = query(
        path,
        "SELECT group_concat(c.name)"
        " FROM pragma_index_list('causal_links') i, pragma_index_info(i.name) c GROUP BY i.name",
    )
    assert sorted(indexes) == [("session_id",), ("session_id,actor",), ("session_id,intent_strength",)]
    with Brain(path) as brain:
        assert brain.links() == brain.links(game) == list(expected)


def test_links_are_selected_by_actor_and_strength(brain, game):
    brain.ingest(game, gm="Sam")
    brain.alias("Tobin", "Tobin Reed")
    assert [one.intent_anchor_index for one in brain.links(actor="tobin reed")] == [3, 7]
    assert [one.intent_anchor_index for one in brain.links(actor="Tobin", strength="weak")] == [7]
    assert brain.links(actor="Sam") == []
    for options, cause in (({"actor": "Mirra"}, "Mira, Tobin"), ({"strength": "x"}, "weak"), ({"source": "x"}, "game")):
        with pytest.raises(InputError, match=cause):
            brain.links(**options)


def test_a_declaration_that_stands_follows_its_line_as_a_plausible_event(brain, game):
    brain.ingest(game, gm="Sam")
    settings, _, line, event = brain.log.get_range(1, 4)
    assert settings.record == Linking({"gm": ["Sam"]}, derive=True)
    assert (event.parent, event.plausible, event.line) == (line.step, True, 2)
    assert events(brain) == [("Mira", "picks_up", "key")]
    answer = brain.ask("Who has the key?")
    assert (answer.value, answer.truth, answer.evidence[0].text) == ("Mira", "PLAUSIBLE", "Mira: I take the key.")
    assert [one.step for one in brain.search("take key", 1)] == [line.step]


def test_one_refusal_holds_for_every_player_that_it_answers(brain):
    brain.extend([Line("Mira", "I go to the loft."), Line("Tobin", "I go to the loft."), Line("Sam", "No, you can't.")])
    brain.link("appended", gm="Sam")
    assert events(brain) == []


@pytest.mark.parametrize(
    "said",
    [
        ["Mira: I take the key.", "Sam: Okay.", "Sam: The key is out of reach."],
        ["Mira: I take the key.", "Mira: Never mind.", "Sam: Okay."],
        ["Tobin: Hello.", "Mira: I grab Tobin.", "Sam: Okay."],
    ],
)
def test_the_lines_around_a_declaration_may_show_that_it_is_no_event(brain, said):
    brain.extend(Line(*row.split(": ")) for row in said)
    brain.link("appended", gm="Sam")
    assert events(brain) == []


def test_linking_leaves_the_events_that_a_user_derived_from_lines(brain):
    step = brain.append(Line("Sam", text := "Bob takes the cup."))
    brain.append(Entry(record=Event("Bob", "picks_up", "cup"), parent=step, text=text, span=(0, 17), plausible=True))
    brain.link("appended", gm="Sam")
    assert events(brain) == [("Bob", "picks_up", "cup")]


def test_dropping_one_event_does_not_move_the_others_after_later_news(brain, game):
    game.write_text(GAME + "Mira: I go to the loft.\nSam: Okay.\n")
    brain.ingest(game, gm="Sam")
    brain.tell("Mira went to the yard.")
    brain.link(game, exclude=[(1, 2)])
    assert (brain.ask("Where is Mira?").value, brain.ask("Who has the key?").value) == ("yard", None)


def test_a_players_name_selects_their_characters_links(brain, game):
    brain.ingest(game, gm="Sam", actors={"Mira": "Wren", "Tobin": "Rook"})
    assert [one.actor for one in brain.links(actor="mira")] == ["Wren", "Wren"]


def test_derive_cannot_be_tried_without_storing(brain, game):
    brain.ingest(game, gm="Sam")
    with pytest.raises(InputError, match="--save"):
        brain.links(derive=False)


@pytest.mark.parametrize(
    ("damage", "part"),
    [
        ("DROP TABLE causal_links", "links"),
        ("INSERT INTO causal_links VALUES (1, 'ghost', 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1)", "links"),
        ("DROP TABLE text_other", "index of other records"),
        ("DELETE FROM text_other WHERE id = (SELECT max(id) FROM text_other)", "index of other records"),
    ],
)
def test_damage_to_a_cache_that_is_behind_the_log_is_found_and_repaired(path, game, damage, part):
    with Brain(path) as brain:
        brain.ingest(game, gm="Sam")
        brain.search("key")
        brain.retract(2)
    query(path, damage)
    (fault,) = check(path, repair=True).faults
    assert (part in fault, check(path).faults) == (True, ())


@pytest.mark.parametrize("options", [{}, {"gm": "Sam", "derive": False}])
def test_nothing_is_derived_without_a_game_master_or_when_it_is_switched_off(brain, game, options):
    brain.ingest(game, **options)
    assert (events(brain), bool(brain.links())) == ([], True)


def test_extracting_again_retracts_the_earlier_events_and_keeps_the_past(brain, game):
    brain.ingest(game, gm="Sam")
    before = len(brain)
    assert not brain.link(game).steps
    assert not brain.ingest(game, gm=["Sam"]).steps
    brain.link(game, exclude=[(1, 2)])
    assert (events(brain), brain.links()[0].actor) == ([], "Tobin")
    assert brain.ask("Who has the key?", at=before).value == "Mira"
    brain.link(game, exclude=None)
    assert events(brain) == [("Mira", "picks_up", "key")]
    brain.link(game, derive=False)
    assert (events(brain), brain.links()[0].consequence_text) == ([], "The key is cold.")


def test_an_event_that_the_user_retracted_does_not_come_back(brain, game):
    brain.ingest(game, gm="Sam")
    brain.retract(4)
    brain.link(game, k_local=3)
    assert events(brain) == []


def test_a_file_that_grows_ends_as_it_would_have_in_one_go(brain, game):
    lines = (GAME + MORE).splitlines(keepends=True)
    for count in range(3, len(lines) + 1):
        game.write_text("".join(lines[:count]))
        brain.ingest(game, format="log", **{"gm": "Sam"} if count == 3 else {})
    with Brain() as whole:
        whole.ingest(game, gm="Sam")
        assert (brain.links(), events(brain)) == (whole.links(), events(whole))
    assert brain.ask("Who has the key?").value == "Tobin"


def test_a_replaced_file_keeps_its_settings_and_nothing_else(brain, game):
    brain.ingest(game, gm="Sam")
    game.write_text(GAME.replace("key", "lantern"))
    brain.ingest(game, replace=True)
    assert events(brain) == [("Mira", "picks_up", "lantern")]
    assert brain.links() == list(extract_links(read_transcript(game), "Sam", session_id=brain.sources()[0]))


def test_a_failed_extraction_leaves_the_earlier_links(brain, game):
    with pytest.raises(InputError, match=r"game\.txt: .*Matt.*Sam"):
        brain.ingest(game, gm="Matt")
    assert len(brain) == 0
    brain.ingest(game, gm="Sam")
    before = len(brain), brain.links()
    for options in ({"gm": "Matt"}, {"k_locl": 3}, {"derive": "no"}, {"gm": None, "derive": True}):
        with pytest.raises(InputError):
            brain.link(game, **options)
    assert brain.links(k_local=1, gm="Mira") != before[1]
    assert (len(brain), brain.links()) == before


def test_link_options_on_a_file_without_speakers_are_an_error(brain, tmp_path):
    (story := tmp_path / "story.txt").write_text("Ann went to the hall.\n")
    with pytest.raises(InputError, match="speaker"):
        brain.ingest(story, gm="Sam")
    with pytest.raises(InputError, match="--gm is for transcripts"):
        brain.ingest(story, gm="Sam", format="story")


def test_rows_that_were_edited_or_made_by_another_kernel_are_not_believed(path, game, monkeypatch):
    with Brain(path) as brain:
        brain.ingest(game, gm="Sam")
        expected = brain.links()
        query(path, "UPDATE causal_links SET actor = 'Nobody'")
        assert brain.links() == expected
    monkeypatch.setattr(LinkView, "version", LinkView.version + 1)
    with Brain(path) as brain:
        assert brain.links() == expected
    assert query(path, "SELECT DISTINCT actor FROM causal_links ORDER BY 1") == [("Mira",), ("Tobin",)]


@pytest.mark.parametrize("seed", range(8))
def test_stored_links_are_always_those_of_the_live_lines(path, seed):
    rng, script = random.Random(seed), [Line(*row.split(": ")) for row in (GAME + MORE).splitlines()]
    sources, options = {}, {}
    with Brain(path) as one, Brain(path) as other, Brain(path, read_only=True) as guest:
        for _ in range(50):
            brain, source, chance = rng.choice([one, other]), rng.choice("ab"), rng.random()
            lines = sources.get(source)
            if not lines or chance < 0.7:
                line = rng.choice(script) if lines else script[0]
                sources.setdefault(source, {})[brain.append(line, source=source)] = line
            elif chance < 0.8 and lines[step := rng.choice(list(lines))].text:
                brain.retract(step)
                lines[step] = Line(lines[step].speaker, "")
            elif chance < 0.96:
                options[source] = {"gm": rng.choice(["Sam", None]), "k_local": rng.randint(1, 4)}
                brain.link(source, **options[source])
            else:
                brain.forget(source)
                del sources[source]
                options.pop(source, None)
            assert rng.choice([one, other, guest]).links() == [
                link
                for name, lines in sources.items()
                for link in extract_links(lines.values(), session_id=name, **options.get(name, {}))
            ]


def test_an_export_restores_the_links(brain, game, tmp_path):
    brain.ingest(game, gm="Sam", k_local=2)
    brain.export(tmp_path / "out.jsonl")
    with Brain() as restored:
        restored.ingest(tmp_path / "out.jsonl")
        assert restored.links() == brain.links()


@pytest.mark.parametrize(
    ("question", "value", "lines"),
    [
        ("What happened when Mira opened the chest?", "The door bursts open, and you fall.", [6, 7]),
        ("what happens after somebody takes the crown", "No, it is bolted to the throne.", [4, 5]),
        ("What happened when Tobin asked about the road?", "Yes, the road is empty.", [8, 9]),
        ("Why did the door burst open?", "I open the chest.", [6, 7]),
        ("Why did Mira fall?", "I open the chest.", [6, 7]),
    ],
)
def test_a_link_answers_as_plausible_with_both_lines(brain, game, question, value, lines):
    brain.ingest(game, gm="Sam")
    answer = brain.ask(question)
    assert (answer.value, answer.truth, [one.line for one in answer.evidence]) == (value, "PLAUSIBLE", lines)


@pytest.mark.parametrize(
    "question",
    [
        "What happened when Tobin opened the chest?",
        "What happened when Mira opened the door?",
        "What happened when Mira did not open the chest?",
        "Why did Tobin fall?",
        "Why didn't the door burst open?",
        "Why is the road empty?",
        "Why did the door burst open at step 8?",
    ],
)
def test_what_no_link_says_is_unsupported(brain, game, question):
    brain.ingest(game, gm="Sam")
    assert brain.ask(question).reason == "no_link"


def test_a_link_is_seen_from_a_step_or_a_time_only_once_both_lines_are(brain):
    said = [("Mira", "I open the chest."), ("Sam", "It creaks."), ("Mira", "I open the chest."), ("Sam", "It breaks.")]
    brain.extend(Line(*pair, time=datetime(2026, 3, day)) for day, pair in enumerate(said, 1))
    brain.link("appended", gm="Sam")
    question = "What happened when Mira opened the chest?"
    assert brain.ask(question, at=1).reason == brain.ask(question, at=datetime(2026, 3, 1)).reason == "no_consequence"
    assert brain.ask(question, at=3).value == brain.ask(question, at=datetime(2026, 3, 3)).value == "It creaks."
    assert brain.ask(question).value == "It breaks."
    assert brain.ask(question, at=99).reason == "step_out_of_range"
    brain.retract(4)
    assert brain.ask(question).value == "It creaks."


def test_a_fight_that_begins_after_the_reply_does_not_undo_the_declaration(brain):
    said = ["You reach the loft.", "Two smugglers draw their knives. Roll initiative!"]
    brain.extend([Line("Mira", "I go to the loft."), *(Line("Sam", text) for text in said)])
    brain.link("appended", gm="Sam")
    assert events(brain) == [("Mira", "moves_to", "loft")]


def play(brain, *said):
    brain.extend(Line(*row.split(": ", 1)) for row in said)
    brain.link("appended", gm="Sam")


LOCK = ["Mira: I pick the lock.", "Sam: Make a dexterity check."]
BLOW = ["Sam: Roll initiative!", "Mira: I attack the troll. Nineteen to hit.", "Sam: That hits. Roll damage."]


@pytest.mark.parametrize(
    ("after", "outcome"),
    [
        (["Mira: Seventeen.", "Sam: It clicks."], "It clicks."),
        (["Tobin: Good luck.", "Mira: That's a 12?", "Sam: 12, okay.", "Sam: You hear a click."], "You hear a click."),
        (["Mira: 12.", "Tobin: Is it dark?", "Sam: Yes, very.", "Sam: You snap a pin."], "You snap a pin."),
        ([], None),
        (["Sam: A bell rings in the town."], None),
        (["Mira: 12.", "Sam: Okay.", "Sam: A bell rings in the town."], None),
        (["Mira: 12. Am I still cursed?", "Sam: No, that wore off."], None),
        (["Tobin: I hide.", "Sam: Make a stealth check.", "Mira: 4.", "Tobin: 9.", "Sam: You are seen."], None),
        (["Mira: 12.", "Sam: Roll again."], None),
    ],
)
def test_what_happened_is_the_outcome_of_the_roll_and_never_the_call_for_it(brain, after, outcome):
    play(brain, *LOCK, *after)
    answer = brain.ask("What happened when Mira picked the lock?")
    assert (answer.value, answer.reason) == (outcome, "causal_link" if outcome else "no_consequence")


def test_an_outcome_cites_the_call_and_the_dice_and_explains_why(brain):
    play(brain, *LOCK, "Tobin: Hurry.", "Mira: Nine.", "Sam: The pick snaps.")
    question = "What happened when Mira picked the lock?"
    assert [one.step for one in brain.ask(question).evidence] == [1, 2, 4, 5]
    assert brain.ask("Why did the pick snap?").value == "I pick the lock."
    brain.retract(5)
    assert brain.ask(question).reason == "no_consequence"


def test_dice_show_that_a_reply_in_other_words_called_for_them(brain):
    play(brain, LOCK[0], "Sam: Show me what the lock is worth.", "Mira: Natural 20!", "Sam: It springs open.")
    assert brain.ask("What happened when Mira picked the lock?").value == "It springs open."


@pytest.mark.parametrize(
    ("after", "outcome"),
    [
        (["Mira: Seven.", "Sam: The troll topples."], "The troll topples."),
        (["Mira: Seven."], "That hits. Roll damage."),
    ],
)
def test_what_happened_reaches_into_a_fight_that_the_links_leave_out(brain, after, outcome):
    play(brain, *BLOW, *after)
    assert (brain.ask("What happened when Mira attacked the troll?").value, brain.links()) == (outcome, [])


@pytest.mark.parametrize(
    ("after", "place"),
    [
        (["Mira: I take the key.", "Sam: Okay."], "cellar"),
        (["Tobin: I go to the loft.", "Sam: You reach the loft."], "cellar"),
        (["Mira: I'm going to search the shelves.", "Sam: Okay."], "cellar"),
        (["Mira: I climb back up.", "Sam: Okay."], None),
        (["Mira: I go to the loft.", "Sam: Make an athletics check."], None),
        (["Tobin: Let's head out.", "Sam: Okay."], None),
        (["Tobin: Odd.", "Sam: The next morning, the road is dry."], None),
    ],
)
def test_a_declared_place_lasts_until_the_player_or_the_party_may_have_moved(brain, after, place):
    play(brain, "Mira: I go to the cellar.", "Sam: You enter the cellar.", *after)
    assert brain.ask("Where is Mira?").value == place
    assert not brain.link("appended").steps


def test_a_place_that_the_same_line_leaves_again_does_not_last(brain):
    play(brain, "Mira: I run downstairs. I snatch a mug off the bar, then run back up.", "Sam: Okay.")
    assert brain.ask("Where is Mira?").verdict == "unsupported"


def test_a_place_does_not_outlast_a_later_move_of_the_party(brain):
    play(brain, "Mira: I run downstairs.", "Sam: Okay.", "Sam: You all make your way to the mine.")
    assert brain.ask("Where is Mira?").value is None


def test_an_okay_grants_a_wish_though_it_is_no_link(brain):
    play(brain, "Mira: I want to go to the temple.", "Sam: Okay.")
    assert (events(brain), brain.links()[0].claimed) == ([("Mira", "moves_to", "temple")], False)


def test_asking_can_be_a_declared_deed(brain):
    play(brain, "Mira: I ask the guard about the cart.", "Sam: He shrugs.", "Mira: I kick the cart.", "Sam: It tips.")
    assert brain.ask("What happened when Mira asked the guard?").value == "He shrugs."
    assert brain.ask("What happened when Mira asked about the cart?").value == "He shrugs."
