import pytest

from pybrain import Entry, Event, Fact, Rule
from pybrain.reason import FactStore, Reasoner, TheoryLayer


@pytest.mark.parametrize("name", ["pandas", "peanuts", "Kubernetes", "Postgres", "Windows", "rails", "github actions"])
def test_an_object_is_answered_as_it_was_written(brain, name):
    brain.tell(f"The project uses {name}.")
    answer = brain.ask("What does the project use?")
    assert (answer.value, answer.truth) == (name, "TRUE_CERTAIN")


def test_a_singular_is_not_respelled(brain):
    brain.tell("Rex is a yorkie. Yorkies are dogs. Ann drives a Porsche.")
    assert brain.ask("What is Rex?").value == ["dog", "yorkie"]
    assert brain.ask("What does Ann drive?").value == "Porsche"


def test_a_word_that_the_log_uses_as_a_kind_is_answered_as_the_kind(brain):
    brain.tell("Mice are afraid of wolves. Wolves are grey. Gertrude is a mouse.")
    answer = brain.ask("What is Gertrude afraid of?")
    assert (answer.value, answer.truth) == ("wolf", "TRUE_CERTAIN")


@pytest.mark.parametrize("asked", ["peanut", "peanuts"])
def test_singular_and_plural_meet_however_a_fact_came_in(brain, asked):
    brain.extend([Fact("Al", "ALLERGIC_TO", "peanut"), Fact("Dana", "ALLERGIC_TO", "peanuts")])
    brain.tell("Sam is allergic to peanuts.")
    brain.append(Rule((Fact("?x", "ALLERGIC_TO", asked),), Fact("?x", "NEEDS", "epipen")))
    for question in (f"Who is allergic to {asked}?", f"?x ALLERGIC_TO {asked}", "?x NEEDS epipen"):
        answer = brain.ask(question)
        assert (answer.value, answer.reason) == (["Al", "Dana", "Sam"], "loose_name")
    brain.tell("Peanuts are legumes.")
    assert brain.ask(f"Who is allergic to {asked}?").truth == "TRUE_CERTAIN"


def test_a_told_plural_that_was_stored_in_the_singular_is_certainly_that_plural(brain):
    brain.append(Entry(record=Fact("Sam", "LIKES", "berry"), text="Sam likes berries."))
    assert brain.ask("Does Sam like berries?").truth == "TRUE_CERTAIN"
    assert brain.ask("What does Sam like?").value == "berries"
    brain.tell("Sam likes berries.")
    assert brain.ask("What does Sam like?").value == "berries"


def test_kinds_and_subjects_meet_in_either_number():
    reasoner = Reasoner(FactStore([Fact("Tom", "IS_A", "cat"), Fact("cats", "IS_A", "animals")]))
    assert reasoner.fact_exists("Tom", "IS_A", "animal").value is True


@pytest.mark.parametrize("pair", [("Adam", "Adams"), ("canva", "canvas"), ("http", "https"), ("rail", "rails")])
def test_names_that_only_look_like_singular_and_plural_are_not_certainly_one(brain, pair):
    brain.extend([Fact("a", "USES", pair[0]), Fact("b", "USES", pair[1]), *(Fact("c", "USES", one) for one in pair)])
    assert brain.reasoner.fact_exists("a", "USES", pair[1]).truth != "TRUE_CERTAIN"
    assert brain.reasoner.fact_exists("b", "USES", pair[0]).truth != "TRUE_CERTAIN"
    answer = brain.reasoner.query(Fact("c", "USES", "?x"))
    assert (answer.value, answer.truth) == (list(pair), "TRUE_CERTAIN")


def test_a_loose_match_of_a_name_with_digits_is_only_plausible(brain):
    brain.extend([Fact("aB3x", "IS_A", "Tier 1"), Fact("Ann", "IS_A", "cat"), Event("x9Z", "sets", "size", value=1)])
    reasoner = brain.reasoner
    for answer in (
        reasoner.fact_exists("Ab3X", "IS_A", "Tier 1"),
        reasoner.fact_exists("aB3x", "IS_A", "tier_1"),
        reasoner.fact_exists("X9z", "size", 2),
        reasoner.query(Fact("ab3x", "IS_A", "?kind")),
        brain.ask("?x IS_A tier_1"),
    ):
        assert (answer.truth, answer.reason) == ("PLAUSIBLE", "loose_name")
    assert reasoner.fact_exists("aB3x", "IS_A", "Tier 1").truth == "TRUE_CERTAIN"
    assert reasoner.fact_exists("ann", "IS_A", "Cat").truth == "TRUE_CERTAIN"


TEAMS = "Ann has a team. Bob has a team. If X has Y and Z has Y then X knows Z."


@pytest.mark.parametrize(
    ("story", "question"),
    [
        ("The cat is a pet. Tom is a cat.", "Is Tom a pet?"),
        ("The cat is a pet. Tom is a cat.", "Are cats pets?"),
        ("The cat is red.", "Is a cat red?"),
        ("Ann does not own the car.", "Does Ann own a car?"),
        ("Ann owns a car.", "Does Ann own the car?"),
        (TEAMS, "Does Ann know Bob?"),
        (TEAMS, "Ann HAS ?team, Bob HAS ?team"),
        ("Bob owns a car. The car is red. If X owns Y and Y is red then X is cool.", "Is Bob cool?"),
        ("Anyone who uses Vim is clever. The script uses Vim.", "Is the script clever?"),
    ],
)
def test_a_kind_is_not_certainly_one_of_its_members(brain, story, question):
    brain.tell(story)
    answer = brain.ask(question)
    assert (answer.truth, answer.reason) == ("PLAUSIBLE", "kind_or_individual")


def test_the_shortcut_for_kinds_tells_the_cat_from_cats(brain):
    brain.tell("The cat is a pet. Tom is a cat.")
    assert brain.reasoner.fact_exists("Tom", "IS_A", "pet").truth == "PLAUSIBLE"


@pytest.mark.parametrize(
    ("story", "question"),
    [
        ("The cat is a pet. Tom is a cat.", "Is the cat a pet?"),
        (TEAMS, "Who has a team?"),
        ("Ann owns a car. Cars are vehicles. Whoever owns a vehicle is a driver.", "Is Ann a driver?"),
        ("Ann likes cats. Bob likes cats. If X likes Y and Z likes Y then X knows Z.", "Does Ann know Bob?"),
    ],
)
def test_what_holds_whichever_member_is_meant_stays_certain(brain, story, question):
    brain.tell(story)
    assert brain.ask(question).truth == "TRUE_CERTAIN"


@pytest.mark.parametrize(
    ("story", "question"),
    [
        *((f"Dana {words} tea.", "Does Dana drink tea?") for words in ("usually drinks", "used to drink")),
        ("Dana does not always drink tea.", "Does Dana drink tea?"),
        ("Ann and Bob do not both drink tea.", "Does Ann drink tea?"),
        *(("Dana drinks tea.", f"Does Dana {word} drink tea?") for word in ("always", "only", "usually")),
        ("Dana drinks tea. Whoever always drinks tea is calm.", "Is Dana calm?"),
        ("The server restarts.", "Does the server automatically restart?"),
        ("The soup is too hot.", "Is the soup hot?"),
        ("Ann is an old friend.", "Is Ann old?"),
        ("Ann is a retired teacher.", "Is Ann a teacher?"),
        ("The project uses SQLite in staging.", "Does the project use SQLite?"),
    ],
)
def test_a_word_that_changes_the_claim_is_not_dropped(brain, story, question):
    brain.tell(story)
    assert brain.ask(question).truth in ("PLAUSIBLE", "UNKNOWN")


def test_layers_may_come_from_an_iterator_when_the_work_runs_twice(brain):
    brain.append(Fact("Ann", "IS", "tall"))
    layer = TheoryLayer("rich", adds=[Fact("Ann", "IS", "rich")])

    class Twice:
        def consult(self, work, at):
            brain.reasoner.facts.consult(work, at)
            return brain.reasoner.facts.consult(work, at)

    assert Reasoner(Twice()).fact_exists("Ann", "IS", "rich", context_stack=iter([layer])).value is True
