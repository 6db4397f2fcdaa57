import random

import pytest

from pybrain.errors import InputError
from pybrain.language import FactExtractor, StoryReader, everyday_theory
from pybrain.language.everyday import EVERYDAY_RELATIONS
from pybrain.language.inflection import third_person
from pybrain.model.nouns import looks_plural, noun_forms
from pybrain.model.wording import describe_record
from pybrain.records import Declaration, Entry, Event, Fact, Rule, Unread

FACTS = {
    "Tom is a cat.": "Tom IS_A cat",
    "Tom isn't a dog.": "not Tom IS_A dog",
    "Tom is a black cat.": "Tom IS_A black cat; Tom IS_A cat; Tom IS black",
    "Lulu is a sea lion.": "Lulu IS_A sea lion",
    "Ann and Bob are doctors.": "Ann IS_A doctor; Bob IS_A doctor",
    "The old mill is red, tall and not safe.": "old mill IS red; old mill IS tall; not old mill IS safe",
    "Bob is neither rich nor poor.|Bob is not rich or poor.": "not Bob IS rich; not Bob IS poor",
    "Ann's dog is brown.": "Ann's dog IS brown",
    "Milk is white.": "milk IS white",
    "The snowy owl hunts the vole.|The vole is hunted by the snowy owl.": "snowy owl HUNTS vole",
    "The owl doesn't trust the vole.|The owl never trusts the vole.": "not owl TRUSTS vole",
    "The wizard frobnicates the wand.": "wizard FROBNICATES wand",
    "The API supports JSON and XML.": "API SUPPORTS JSON; API SUPPORTS XML",
    "Ann likes neither tea nor coffee.": "not Ann LIKES tea; not Ann LIKES coffee",
    "The billing service depends on the ledger.": "billing service DEPENDS_ON ledger",
    "The job backs off on errors.": "job BACKS_OFF_ON errors",
    "Ann has access to the vault.": "Ann HAS_ACCESS_TO vault",
    "Ann has no children.|Ann does not have children.": "not Ann HAS children; if ?x IS_A child then not Ann HAS ?x",
    "Emily is fond of geese.": "Emily FOND_OF geese",
    "James can swim.|James is able to swim.": "James CAN swim",
    "Ann cannot open the safe.|Ann can't open the safe.": "not Ann CAN_OPEN safe",
    "Austen wrote Emma.|Emma was written by Austen.": "Austen WRITES Emma",
    "The barn is west of the well.|The barn lies to the west of the well.|West of the well is the barn.": (
        "barn WEST_OF well"
    ),
    "The bag of nails fits inside the crate.": "bag of nails FITS_IN crate",
    "Ann is taller than Bob but shorter than Zed.": "Ann TALLER_THAN Bob; Ann SHORTER_THAN Zed",
    "Ann is the manager.|The manager is Ann.": "manager HAS_VALUE Ann",
    "Ann is Bob's aunt.|Ann is an aunt of Bob.": "Ann AUNT_OF Bob; AUNT_OF is inverse of AUNT",
    "The capital of Peru is Lima.": "Peru CAPITAL Lima; CAPITAL is single-valued; CAPITAL_OF is inverse of CAPITAL",
    "Every cat is an animal.|Cats are animals.|A cat is a kind of animal.|If something is a cat, it is an animal.": (
        "cat IS_A animal"
    ),
    "No cat is a dog.|Cats are not dogs.": "cat DISJOINT_WITH dog",
    "dog.n.01 IS_A animal.n.01": "dog.n.01 IS_A animal.n.01",
    "api USES redis in production in version 2": "api USES redis (environment production, version 2)",
    "api USES redis in version 2 in production": "api USES redis (version 2, environment production)",
    'not "New York" PART_OF Peru.': "not New York PART_OF Peru",
}

AMOUNTS = {
    "The timeout is 30 minutes.|The timeout is thirty minutes.": "timeout HAS_VALUE 30 minutes",
    "The timeout is an hour.": "timeout HAS_VALUE 1 hour",
    "The budget is 1,200.5.": "budget HAS_VALUE 1200.5",
    "The population is 2.5 million.": "population HAS_VALUE 2500000",
    "The floor temperature is -4 degrees Celsius.": "floor temperature HAS_VALUE -4 degC",
    "The discount is 15%.": "discount HAS_VALUE 15 percent",
    "The log format is text.": "log format HAS_VALUE text",
    "The latest version is 1.10.": "latest version HAS_VALUE 1.10",
    "The parcel weighs 2.5kg.|The parcel has a weight of 2.5 kg.": "parcel WEIGHT 2.5 kg; WEIGHT is single-valued",
    "Ann is 17 years old.": "Ann AGE 17 years; AGE is single-valued",
    "Rex has three legs.": "Rex HAS_LEG_COUNT 3; HAS_LEG_COUNT is single-valued",
    "The timeout of the session is 30 minutes in version 1.0.|In version 1.0, the session's timeout is 30 minutes.": (
        "session TIMEOUT 30 minutes (version 1.0); TIMEOUT is single-valued"
    ),
    "The quota is 5 GB on the free plan and 2 TB on the team plan.": (
        "quota HAS_VALUE 5 GB (plan free); quota HAS_VALUE 2 TB (plan team)"
    ),
}

RULES = {
    "Owls are afraid of wolves.|Every owl is afraid of wolves.": "if ?x IS_A owl then ?x AFRAID_OF wolves",
    "No owl is lazy.|Every owl is not lazy.|Owls are never lazy.|None of the owls are lazy.": (
        "if ?x IS_A owl then not ?x IS lazy"
    ),
    "Penguins cannot fly.": "if ?x IS_A penguin then not ?x CAN fly",
    "An owl has feathers.": "if ?x IS_A owl then ?x HAS feathers",
    "Everyone is mortal.": "if ?x IS_A person then ?x IS mortal",
    "Whoever holds the key can open the vault.|Anyone holding the key can open the vault.": (
        "if ?x HOLDS key then ?x CAN_OPEN vault"
    ),
    "Anyone who has the key is safe.": "if ?x HAS key then ?x IS safe; if ?x HOLDS key then ?x IS safe",
    "If something is wet or icy then it is slippery.": (
        "if ?x IS wet then ?x IS slippery; if ?x IS icy then ?x IS slippery"
    ),
    "If someone owns a car then they are a driver.": (
        "if ?x OWNS car then ?x IS_A driver; if ?y IS_A car and ?x OWNS ?y then ?x IS_A driver"
    ),
    "A user can edit a file if they own it.": "if ?x IS_A user and ?y IS_A file and ?x OWNS ?y then ?x CAN_EDIT ?y",
    "The gate is safe if something guards it.": "if ?x GUARDS gate then gate IS safe",
    "Ann is happy unless Bob is sad.": "if not Bob IS sad then Ann IS happy",
    "Ann manages every engineer.": "if ?x IS_A engineer then Ann MANAGES ?x",
    "Only admins can vote.": "if ?x CAN vote then ?x IS_A admin; if not ?x IS_A admin then not ?x CAN vote",
    "Guests must not share passwords.": "if ?x IS_A guest then ?x MUST_NOT_SHARE passwords",
    "Files older than 30 days are stale.": (
        "if ?x IS_A file and ?x AGE ?age and ?age GREATER_THAN 30 days then ?x IS stale"
    ),
    "If the lease is idle for at least its timeout, it is void.": (
        "if lease IDLE_FOR ?idle_for and lease TIMEOUT ?timeout and not ?idle_for LESS_THAN ?timeout then lease IS void"
    ),
    "If the load exceeds the limit then the alarm is on.": "if load GREATER_THAN limit then alarm IS on",
    "If X likes Y then Y likes X.|If ?x LIKES ?y then ?y LIKES ?x.|If ?x likes ?y, ?y likes ?x.": (
        "if ?x LIKES ?y then ?y LIKES ?x"
    ),
    "In version 2, every token is signed.|Tokens are signed in v2.": "if ?x IS_A token then ?x IS signed (version 2)",
}

DECLARATIONS = {
    'ANCESTOR_OF is transitive.|"Ancestor of" is a transitive relation.': "ANCESTOR_OF is transitive",
    'The relation "depends on" is transitive and asymmetric.': "DEPENDS_ON is transitive; DEPENDS_ON is asymmetric",
    "OWNS is the inverse of OWNED_BY.|OWNS and OWNED_BY are inverses.": "OWNS is inverse of OWNED_BY",
    "HAS_PART is inherited.": "HAS_PART is inherited",
}

UNREAD = {
    "hedges": """
        Some cats are red. Most birds can fly. Not all birds can fly. Few cats like water. Ann may be a spy.
        Cats probably eat mice. The cache is usually warm. The timeout should be 5 minutes. Ann seems happy.
        The timeout is about 5 minutes. Certain cats are red. By default, the timeout is 5 minutes. Ann is very rich.
    """,
    "other people's words": """
        Bob says cats eat mice. Experts say cats eat mice. Ann thinks Bob is a spy. Ann knows cats eat mice.
        Ann is said to be rich. The guard reckons cats eat mice. Suppose cats are dogs.
    """,
    "wishes, orders and questions": """
        Tom starts to purr. Ann wants to leave.
        Ann hopes for rain. Use tabs. Check the logs. Is Tom a cat? Tom is a cat? Ann will be rich.
    """,
    "the past and the passing": """
        Ann frobnicated the key. The dogs frobnicated the key. The dogs ate the cake. Ann was happy. Ann has vanished.
        Ann is going to Paris. Dogs are barking. The timeout is now 5 minutes.
    """,
    "one member of a kind": "A woman is outside. A dog chases Ann. A window is broken. Someone is rich.",
    "what events keep track of": "Ann is in trouble. Ann is not dead. Ann has 3 apples. Everyone is in the garden.",
    "two meanings": """
        Bob is not rich and famous. Ann is rich or famous. Ann does not like tea and cake. Clark is Superman.
        The key is red and heavy in version 2. If cats are red then Ann is happy. It is cold.
    """,
    "rules that bind nothing": """
        If the alarm is on then someone is guilty. Everything is red. If every cat is red then Ann is happy.
    """,
}


def each(table):
    return [(wording, expected) for wordings, expected in table.items() for wording in wordings.split("|")]


def records(text):
    return [entry.record for entry in FactExtractor().extract(text)]


@pytest.mark.parametrize(("sentence", "expected"), each(FACTS | AMOUNTS | RULES | DECLARATIONS))
def test_a_sentence_gives_its_records_and_their_spans_hold_them(sentence, expected):
    extractor = FactExtractor()
    entries = list(extractor.extract(sentence))
    assert "; ".join(describe_record(entry.record) for entry in entries) == expected
    assert [extractor.validate(entry) for entry in entries] == [None] * len(entries)


@pytest.mark.parametrize("text", UNREAD.values(), ids=UNREAD)
def test_what_is_not_plainly_stated_is_left_unread(text):
    found = records(text)
    assert [describe_record(record) for record in found if not isinstance(record, Unread)] == []
    assert len(found) == text.count(".") + text.count("?")


def test_an_entry_has_its_line_its_sentence_and_the_span_of_its_clause():
    first, second = FactExtractor().extract("\nAnn is rich, and Bob\nis poor.")
    assert first == Entry(record=Fact("Ann", "IS", "rich"), line=2, text="Ann is rich, and Bob is poor.", span=(0, 11))
    assert second.text[slice(*second.span)] == "Bob is poor"


def test_a_number_is_stored_as_a_number_and_a_version_as_text():
    found = records("The limit is 0. The ratio is 0.5 in version 1.10. The version is 1.10. The release is 2 million.")
    assert [record.object for record in found] == [0, 0.5, "1.10", "2 million"]
    assert found[1].qualifiers == {"version": "1.10"}


@pytest.mark.parametrize("rule", ["If ?x IS red then ?y IS big.", "If ?x is red then ?y is big."])
def test_a_rule_with_an_unbound_variable_is_refused_with_its_line(rule):
    with pytest.raises(InputError, match=r"line 2: .*\?y"):
        records(f"Tom is a cat.\n{rule}")


@pytest.mark.parametrize(
    "pair",
    [
        "wolf wolves",
        "mouse mice",
        "sheep sheep",
        "fly flies",
        "movie movies",
        "house houses",
        "bus buses",
        "class classes",
        "cache caches",
        "church churches",
        "hero heroes",
        "shoe shoes",
        "woman women",
        "cactus cacti",
        "cactus cactuses",
        "lens lenses",
        "knife knives",
        "API APIs",
        "menu menus",
        "analysis analyses",
        "glove gloves",
        "promise promises",
        "noise noises",
        "size sizes",
    ],
)
def test_a_kind_is_named_in_the_singular(pair):
    one, several = pair.split()
    assert records(f"All {several} are items. Zed is a {one}.") == [Fact(one, "IS_A", "item"), Fact("Zed", "IS_A", one)]


def test_an_invented_noun_names_one_kind_in_either_number():
    rng = random.Random(0)
    endings = [
        "us",
        "is",
        "as",
        "ss",
        "sh",
        "ch",
        "x",
        "y",
        "ie",
        "ey",
        "use",
        "ise",
        "che",
        "o",
        "oe",
        "ve",
        "a",
        "or",
    ]
    for ending in endings * 5:
        noun = rng.choice(["gl", "thr", "sn", "kw"]) + rng.choice(["omp", "irb", "and", "ulg"]) + ending
        general, particular = records(f"{third_person(noun).title()} are items. Zed is a {noun}.")
        assert particular.object == noun
        assert general.subject in noun_forms(noun) or looks_plural(noun), noun


def test_every_wording_of_a_rule_gives_the_same_rule():
    rng = random.Random(0)
    wordings = [
        "If something is {0} and {1} then it is {2}.",
        "If someone is {0} and they are {1}, they are {2}.",
        "All {0}, {1} things are {2}.",
        "All {0} and {1} people are {2}.",
        "Every {0} and {1} thing is {2}.",
        "Things that are {0} and {1} are {2}.",
        "Anyone who is both {0} and {1} is also {2}.",
        "Whatever is {0} and {1} is {2}.",
        "Something is {2} if it is {0} and {1}.",
        "It is {2} whenever something is {0} and {1}.",
        "If a person is {0} and {1}, that person is {2}.",
    ]
    for _ in range(10):
        words = rng.sample(["tall", "quiet", "green", "kind", "round", "zesty", "blorpish", "famous", "tired"], 3)
        *premises, conclusion = (Fact("?x", "IS", word) for word in words)
        for wording in wordings:
            assert records(wording.format(*words)) == [Rule(tuple(premises), conclusion)], wording.format(*words)


def test_a_jumble_of_words_never_raises_and_never_gives_a_rule_that_is_unsafe():
    rng = random.Random(0)
    words = " ".join(wording for wording, _ in each(FACTS | AMOUNTS | RULES) if "?" not in wording)
    words = words.replace(".", " ").split()
    read = 0
    for _ in range(600):
        start = rng.randrange(len(words))
        jumble = words[start : start + rng.randint(2, 12)]
        jumble[rng.randrange(len(jumble))] = rng.choice(words)
        for record in records(" ".join(jumble)):
            read += not isinstance(record, Unread)
            *premises, fact = (*record.premises, record.conclusion) if isinstance(record, Rule) else (record,)
            if isinstance(fact, Fact):
                bound = {term for one in premises for term in (one.subject, one.object)}
                assert all(term in bound for term in (fact.subject, fact.object) if str(term).startswith("?")), jumble
    assert read > 10


@pytest.mark.parametrize("part", ["cats and ", "is red and ", "the a of ", "who likes cats that ", "?x ", '"', "1,"])
@pytest.mark.parametrize("count", [20, 20_000])
def test_a_line_with_endless_parses_is_left_unread(part, count):
    assert {type(record) for record in records(f"If anyone {part * count} then")} == {Unread}


def test_a_story_may_mix_events_facts_and_rules():
    entries = StoryReader().read(["Ann took the key. Ann is a doctor. Doctors are wise. Bob sighed."])
    assert [type(entry.record) for entry in entries] == [Event, Fact, Rule, Unread]


@pytest.mark.parametrize(
    ("story", "names"),
    [
        ("The dog chases the cat.", ("dog", "cat")),
        ("Ann apparates to the attic.", ("Ann", "attic")),
        ("Ann is gone.|Ann is outside.|Ann is missing.|Ann is airborne.|Ann is a ghost.", ("Ann",)),
        ("When Ann opens the door, Bob is sad.", ("Ann", "door")),
        ("The key is under the mat.", ("key", "mat")),
        ("The chest contains the map.", ("chest", "map")),
        ("Ann took the brass key. The key is missing.", ("key", "brass key")),
        ("Ann took the key. Everyone runs.", ("Ann", "everyone")),
        ("Ann took the key. All the guests are outside.", ("Ann",)),
        ("Ann is tall.|Ann is a doctor.|Ann likes Bob.|Ann can open the vault.|Ann is 30 years old.", ()),
        ("Whoever holds the key can open the vault.|If the lease is old then it is void.", ()),
    ],
)
def test_a_fact_that_may_have_moved_somebody_unsettles_them(story, names):
    for one in story.split("|"):
        stated = [entry for entry in StoryReader().read([one]) if isinstance(entry.record, Fact | Rule)]
        assert stated[0].unsettles == names, one


def test_he_and_she_reach_back_to_facts_and_events(read):
    assert read("Ann is a doctor. She likes Bob.")[1] == "Ann LIKES Bob"
    assert read("Ann is a doctor. She went to the hall.")[1] == "Ann | moves_to | hall"
    assert read("Ann went to the hall. She is tall.")[1] == "Ann IS tall"
    assert read("Ann likes Mary. She is tall.")[1] == "? Ann Mary"


def test_a_fact_names_the_stored_step_that_its_pronoun_came_from():
    reader = StoryReader()
    reader.recall([Entry(step=7, record=Fact("Ann", "IS", "tall"), text="Ann is tall.", span=(0, 11))])
    (entry,) = reader.read(["She is rich."])
    assert (entry.record, entry.antecedents) == (Fact("Ann", "IS", "rich"), (7,))


def test_the_everyday_theory_is_wholly_read_and_its_relations_are_listed():
    relations = set()
    for entry in everyday_theory():
        record = entry.record
        assert (entry.step, entry.source, bool(entry.line and entry.text)) == (0, "everyday theory", True)
        assert isinstance(record, Declaration | Rule)
        relations |= {record.conclusion.relation} if isinstance(record, Rule) else {record.relation, record.other}
    assert relations - {None} == EVERYDAY_RELATIONS


def test_sizes_are_transitive_and_directions_are_not():
    theory = [entry.record for entry in everyday_theory()]
    assert Declaration("BIGGER_THAN", "transitive") in theory
    assert Declaration("NORTH_OF", "inverse", "SOUTH_OF") in theory
    assert Declaration("NORTH_OF", "transitive") not in theory
