import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from click.testing import CliRunner

from pybrain import Brain, Declaration, Entry, Event, Fact, InputError, Rule
from pybrain.cli import main
from pybrain.language.everyday import EVERYDAY_RELATIONS
from pybrain.reason import Config
from pybrain.records import Unread

OPENS = Rule((Fact("?who", "HOLDS", "key"),), Fact("?who", "CAN_OPEN", "vault"))
TIMEOUTS = """The timeout of the session is 30 minutes in version 1.0.
The timeout of the session is 15 minutes in version 2.0.
"""


def steps(answer):
    return [evidence.step for evidence in answer.evidence]


def test_a_rule_sees_the_world_at_each_step_time_and_window(brain):
    taking = Event("Ann", "picks_up", "key", time=datetime(2026, 1, 1))
    brain.extend([OPENS, taking, Event("Ann", "gives", "key", recipient="Bob", time=datetime(2026, 1, 3))])
    question = Fact("?who", "CAN_OPEN", "vault")
    moments = 1, 2, 3, datetime(2026, 1, 2), [taking], None
    assert [brain.reasoner.query(question, at=at).value for at in moments] == [None, "Ann", "Bob", "Ann", "Ann", "Bob"]
    assert steps(brain.reasoner.fact_exists("ann", "CAN_OPEN", "vault", at=2)) == [1, 2]
    assert brain.reasoner.fact_exists("Ann", "HOLDS", "key").truth == "FALSE"
    assert brain.reasoner.query(question, at=4).reason == "step_out_of_range"


def test_a_rule_that_is_learned_later_applies_at_a_window_but_not_at_a_step(brain):
    brain.extend([taking := Event("Ann", "picks_up", "key"), Event("Ann", "drops", "key"), OPENS])
    answer = brain.reasoner.fact_exists("Ann", "CAN_OPEN", "vault", at=[taking])
    assert (answer.truth, steps(answer), answer.provenance["target_step"]) == ("TRUE_CERTAIN", [1, 3], 1)
    assert brain.reasoner.fact_exists("Ann", "CAN_OPEN", "vault", at=1).truth == "UNKNOWN"


@pytest.mark.parametrize("seed", range(10))
def test_the_worlds_facts_are_the_same_whether_listed_or_asked_one_by_one(brain, seed):
    rng = random.Random(seed)
    people, items, places = ["Ann", "Bob"], ["key", "map"], ["hall", "yard"]
    brain.extend([Event(name, "enters", place) for name, place in zip(people, places, strict=True)])
    for _ in range(7):
        who, item, place = map(rng.choice, (people, items, places))
        deeds = [
            ("enters", place),
            ("picks_up", item),
            ("picks_up", item),
            ("drops", item),
            ("exits", place),
            ("dies",),
        ]
        brain.append(rng.choice([*(Event(who, *deed) for deed in deeds), Event(who, "sets", "mood", value=place)]))
    at = rng.randint(4, 9)
    for relation, targets in (("IS_IN", places), ("HOLDS", items), ("IS", ["alive", "dead"]), ("MOOD", places)):
        subjects = people + items * (relation == "IS_IN")
        for negated in (False, True)[: 1 + (relation != "MOOD")]:
            ask = {
                (one, other): brain.reasoner.query(Fact(one, relation, other, negated=negated), at=at)
                for one in subjects
                for other in targets
            }
            for subject, target in [
                ("?x", "?y"),
                *((one, "?y") for one in subjects),
                *(("?x", one) for one in targets),
            ]:
                fitting = {
                    pair: one for pair, one in ask.items() if subject in ("?x", pair[0]) and target in ("?y", pair[1])
                }
                listed = brain.reasoner.query(Fact(subject, relation, target, negated=negated), at=at)
                if listed.verdict == "conflicting":
                    assert any(one.verdict == "conflicting" for one in fitting.values())
                    continue
                rows = {
                    (row.get("?x", subject), row.get("?y", target)) for row in listed.provenance.get("solutions", ())
                }
                assert rows & fitting.keys() == {pair for pair, one in fitting.items() if one.value is True}


def test_what_a_violation_contests_is_a_contested_premise(brain):
    brain.extend([OPENS, Event("Ann", "picks_up", "key"), Event("Bob", "gives", "key", recipient="Cy")])
    for name in ("Ann", "Cy", "?who"):
        answer = brain.reasoner.fact_exists(name, "CAN_OPEN", "vault")
        assert (answer.verdict, answer.reason, steps(answer)) == ("conflicting", "contested_premise", [1, 2, 3])
        assert "Step 3 cannot have happened" in answer.explanation


def test_an_attribute_that_a_violation_tried_to_set_is_contested_in_each_value(brain):
    brain.extend([Event("Ann", "sets", "mood", value="Calm"), Event("Ann", "dies")])
    assert brain.reasoner.fact_exists("Ann", "MOOD", "calm").value is True
    brain.append(Event("Ann", "sets", "mood", value="cross"))
    verdicts = [brain.reasoner.fact_exists("Ann", "MOOD", mood).verdict for mood in ("Calm", "cross", "?mood")]
    assert verdicts == [brain.lookup("Ann", "mood").verdict] * 3 == ["conflicting"] * 3


def test_what_the_world_doubts_gives_a_plausible_conclusion_or_a_maybe(brain):
    brain.extend([OPENS, Entry(record=Event("Ann", "picks_up", "key"), plausible=True)])
    brain.extend(
        [
            Rule((Fact("?who", "IS_IN", "yard"),), Fact("?who", "IS", "wet")),
            Event("Bob", "is_either_in", "hall", value="yard"),
        ]
    )
    opens, wet = brain.reasoner.fact_exists("Ann", "CAN_OPEN", "vault"), brain.reasoner.fact_exists("Bob", "IS", "wet")
    assert [(one.truth, one.value) for one in (opens, wet)] == [("PLAUSIBLE", True), ("PLAUSIBLE", None)]


def test_attributes_that_events_set_can_be_computed_with(brain):
    late = Rule(
        (Fact("?job", "RUN_TIME", "?time"), Fact("?time", "GREATER_THAN", "1 hour")), Fact("?job", "IS", "late")
    )
    brain.extend([late, *(Event("build", "sets", "run time", value=time) for time in ("30 minutes", "90 minutes"))])
    assert [brain.reasoner.fact_exists("build", "IS", "late", at=at).value for at in (2, 3)] == [None, True]
    assert [brain.reasoner.fact_exists("build", "RUN_TIME", time).value for time in ("1.5 h", "1 h")] == [True, False]


def test_a_fact_answers_where_the_world_cannot_and_conflicts_where_they_disagree(brain):
    brain.extend([Fact("key", "IS_IN", "safe"), Event("Ann", "enters", "hall")])
    assert brain.ask("Where is the key?").value == "safe"
    assert (brain.ask("Where is Ann?").value, steps(brain.ask("Where is Ann?"))) == ("hall", [2])
    brain.append(Event("Ann", "picks_up", "key"))
    for question in ("Where is the key?", "Is the key in the safe?"):
        assert (brain.ask(question).verdict, steps(brain.ask(question))) == ("conflicting", [1, 2, 3])


def test_facts_add_to_the_worlds_lists_and_do_not_overrule_its_names(brain):
    brain.extend([Event("Ann", "picks_up", "key"), Fact("Ann", "HAS", "car"), Fact("Bob", "HAS", "key")])
    assert brain.ask("What does Ann have?").value == ["key", "car"]
    assert brain.ask("Who has the key?").verdict == "conflicting"


def test_an_unread_sentence_after_a_fact_makes_it_only_plausible(brain):
    brain.extend([Unread("Tom, whatever."), Fact("Tom", "IS_A", "cat"), Unread("So much for Bob.")])
    assert brain.reasoner.fact_exists("Tom", "IS_A", "cat").truth == "TRUE_CERTAIN"
    doubt = brain.append(Unread("So much for Tom."))
    answer = brain.reasoner.fact_exists("Tom", "IS_A", "cat")
    assert (answer.truth, answer.reason, steps(answer)) == ("PLAUSIBLE", "unread_sentence", [2, doubt])
    brain.retract(doubt)
    assert brain.reasoner.fact_exists("Tom", "IS_A", "cat").truth == "TRUE_CERTAIN"


def test_aliases_merge_names_in_facts_rules_and_questions_and_are_cited(brain):
    purrs = Rule((Fact("?x", "IS_A", "puss"),), Fact("?x", "CAN", "purr"))
    brain.extend([purrs, Fact("Tom", "IS_A", "cat"), Fact("Thomas", "IS", "grey")])
    first, second = brain.alias("puss", "cat"), brain.alias("Tom", "Thomas")
    answer = brain.reasoner.query(Fact("?x", "CAN", "purr"), Fact("?x", "IS", "grey"))
    assert (answer.value, steps(answer)) == ("Thomas", [1, 2, 3, first, second])
    assert steps(brain.reasoner.fact_exists("tom", "IS", "grey")) == [3, second]
    assert brain.reasoner.fact_exists("Tom", "IS", "grey", at=first).truth == "UNKNOWN"


def test_the_reasoner_sees_what_another_connection_writes_retracts_and_erases(path):
    with Brain(path) as reader, Brain(path) as writer:

        def truths():
            return [reader.reasoner.fact_exists("Tom", "IS_A", "animal", at=at).value for at in (None, 2)]

        writer.append(Fact("Tom", "IS_A", "cat"), source="vet")
        assert truths() == [None, None]
        writer.append(Fact("cat", "IS_A", "animal"))
        assert truths() == [True, True]
        writer.retract(2)
        assert truths() == [None, True]
        writer.forget("vet")
        assert truths() == [None, None]


@pytest.mark.parametrize("seed", range(6))
def test_a_store_that_is_kept_up_answers_as_one_built_afresh_at_each_step(path, seed):
    rng, names, questions, answers = random.Random(seed), "abcd", [], []
    with Brain(path) as brain:
        for _ in range(14):
            one, other = rng.sample(names, 2)
            try:
                match rng.randrange(9):
                    case 0:
                        brain.retract(rng.randint(1, len(brain) + 1))
                    case 1:
                        brain.alias(one, other)
                    case 2:
                        brain.extend(range(rng.choice((1, 700))))
                    case 3:
                        brain.append(Rule((Fact("?x", "IS_A", one),), Fact("?x", "IS_A", other)))
                    case 4:
                        brain.extend([Fact(one, "IS_A", other), None])
                    case _:
                        brain.append(Fact(one, "IS_A", other, negated=rng.random() < 0.1))
            except InputError:
                pass
            asked = [(rng.choice(names), "IS_A", rng.choice([*names, "?kind"])) for _ in range(4)]
            answers += [brain.reasoner.fact_exists(*claim) for claim in asked]
            questions += [(claim, len(brain)) for claim in asked]
    with Brain(path) as brain:
        again = [brain.reasoner.fact_exists(*claim, at=step) for claim, step in questions]
        assert [(one.truth, one.value, one.reason) for one in again] == [
            (one.truth, one.value, one.reason) for one in answers
        ]
        assert all(cited == brain.evidence(cited.step) for answer in answers for cited in answer.evidence)


def test_threads_may_write_and_ask_at_once(brain):
    def work(name):
        brain.extend([Fact(name, "IS_A", f"{name} kind"), Fact(f"{name} kind", "IS_A", "thing")])
        return brain.reasoner.query(Fact(name, "IS_A", "?kind")).value

    names = [f"n{index}" for index in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, names)) == [[f"{name} kind", "thing"] for name in names]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (Rule((Fact("?x", "IS", "red"),), Fact("?y", "IS", "warm")), r"the variable \?y, which no premise binds"),
        (Rule((Fact("?x", "?how", "red"),), Fact("?x", "IS", "warm")), "a relation cannot be a variable"),
        (Rule((Fact("?x", "IS", "red", qualifiers={"version": "?v"}),), Fact("?x", "IS", "?v")), "version cannot be"),
        (Fact("Tom", "LIKES", "?x"), "a fact cannot have a variable"),
        (Declaration("OVER", "inverse"), "of which other relation OVER is the inverse"),
        (Declaration("OVER", "transitive", "UNDER"), "only an inverse has another relation"),
    ],
)
def test_a_malformed_statement_is_refused_with_its_place_and_nothing_is_written(brain, record, message):
    with pytest.raises(InputError, match=f"record 2: rules.txt:7: .*{message}"):
        brain.extend([Fact("Tom", "IS", "red"), Entry(record=record, source="rules.txt", line=7)])
    assert len(brain) == 0


def test_a_session_is_proved_expired_in_the_version_that_the_question_names(brain):
    brain.tell(TIMEOUTS)
    premises = Fact("?s", "IDLE_FOR", "?idle"), Fact("?s", "TIMEOUT", "?limit"), Fact("?idle", "GREATER_THAN", "?limit")
    brain.extend([Rule(premises, Fact("?s", "IS", "expired")), Fact("session", "IDLE_FOR", "20 minutes")])
    assert brain.ask("What is the timeout of the session?").reason == "several_values"
    assert brain.ask("What is the timeout of the session in version 1.0?").value == "30 minutes"
    assert brain.ask("Is the session expired?").reason == "contested_premise"
    assert brain.ask("Is the session expired in version 1.0?").verdict == "unsupported"
    proof = brain.ask("Is the session expired in version 2.0?").provenance["proof"]
    assert "20 minutes GREATER_THAN 15 minutes  (computed by physics)" in str(proof)


def test_a_question_can_calculate_with_an_attribute_and_suppose_a_fact(brain):
    brain.tell(TIMEOUTS + "If something is red then it is warm.")
    assert brain.ask("What is the timeout of the session plus 5 minutes in version 2.0?").value == "20 minutes"
    assert brain.ask("If Tom is red, is Tom warm?").value is True
    assert brain.ask("Is Tom warm?").verdict == "unsupported"


def test_everyday_relations_need_no_declaring_and_cite_only_the_log(brain):
    brain.extend([Fact("hall", "NORTH_OF", "yard"), Rule((Fact("?x", "SOUTH_OF", "hall"),), Fact("?x", "IS", "sunny"))])
    answer = brain.reasoner.fact_exists("yard", "IS", "sunny")
    assert (answer.value, steps(answer)) == (True, [1, 2])
    assert "everyday theory" in str(answer.provenance["proof"])
    assert brain.ask("What is south of the hall?").value == "yard"
    assert EVERYDAY_RELATIONS.isdisjoint({"IS_A", "DISJOINT_WITH"})


def test_a_brain_takes_the_reasoners_settings():
    with Brain(reasoning=Config(max_reasoner_iterations=2)) as brain:
        brain.extend(Fact(f"n{index}", "IS_A", f"n{index + 1}") for index in range(5))
        assert brain.reasoner.fact_exists("n0", "IS_A", "n5").truth == "UNKNOWN_TIMEOUT"


def test_ask_explains_with_the_proof_tree_down_to_source_lines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.txt").write_text("Tom is a cat.\nEvery cat is an animal.\n")
    command = ["ask", "pets.txt", "Is Tom an animal?"]
    assert CliRunner().invoke(main, [*command, "--explain"]).stdout.splitlines() == [
        "yes",
        "  Tom IS_A animal  (by transitivity)",
        '  ├─ Tom IS_A cat  (step 1, pets.txt:1 "Tom is a cat.")',
        '  └─ cat IS_A animal  (step 2, pets.txt:2 "Every cat is an animal.")',
    ]
    proof = json.loads(CliRunner().invoke(main, [*command, "--json"]).stdout)["provenance"]["proof"]
    assert proof["inferences"][-1]["premises"] == [0, 1]


def test_a_question_loads_only_what_it_needs():
    program = """
import sys
from pybrain import Brain, Event, Fact

def loaded():
    print([name for name in ("pybrain.reason.view", "pybrain.reason.solver", "numpy") if name in sys.modules])

brain = Brain()
brain.extend([Event("Ann", "enters", "hall"), Fact("Ann", "IS_A", "cat"), Fact("nap", "HAS_VALUE", "2 hours")])
brain.ask("Where is Ann?"), loaded()
brain.reasoner.fact_exists("Ann", "IS_A", "cat"), loaded()
brain.reasoner.query(Fact("nap", "HAS_VALUE", "?length")), loaded()
"""
    lines = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert lines == ["[]", "['pybrain.reason.view']", "['pybrain.reason.view', 'pybrain.reason.solver']"]


def test_a_fact_that_unsettles_the_world_casts_no_doubt_on_other_facts():
    (brain := Brain()).tell("Tom is a cat. Tom chases Jerry.")
    assert brain.ask("Is Tom a cat?").truth == "TRUE_CERTAIN"


@pytest.mark.parametrize("supposed", ["idle for 20 minutes", "The session is idle for 20 minutes"])
def test_a_supposition_may_come_before_a_colon(supposed):
    (brain := Brain()).tell(
        "The timeout of the session is 30 minutes in version 1.0 and 15 minutes in version 2.0."
        " A session is expired if it is idle for longer than its timeout."
    )
    answers = [brain.ask(f"{supposed} in version {version}: is the session expired?") for version in ("2.0", "1.0")]
    assert [answer.value for answer in answers] == [True, None]


def test_amounts_of_one_thing_compare_without_being_units():
    pairs = ("5 dollars", "1 dollar"), ("5 dollars", "9 dollars"), ("5 dollars", "1 euro")
    assert [Brain().reasoner.fact_exists(a, "GREATER_THAN", b).value for a, b in pairs] == [True, False, None]


def test_a_sentence_with_an_unbound_variable_is_refused_with_its_file_and_line(tmp_path):
    (rules := tmp_path / "rules.txt").write_text("Tom is a cat.\nIf ?a LIKES ?b then ?a TRUSTS ?c.\n")
    with pytest.raises(InputError, match=r"rules\.txt:2: "):
        Brain().ingest(rules)


@pytest.mark.parametrize(
    ("text", "question", "outcome"),
    [
        ("The latency is 50 ms.", "Is the latency slower than 200 ms?", "unsupported"),
        ("The load is 80%. The limit is 70.", "Is the load greater than the limit?", "unsupported"),
        (
            "Guests cannot access files. Bob is a guest. Orders is a file. Bob can access Orders.",
            "Can Bob access Orders?",
            "conflicting",
        ),
        ("Ann owns Herbie. Herbie is a car. Ann does not own the car.", "Does Ann own a car?", "conflicting"),
        ("Tim is a user.\nA user can vote if:\n- the user is an adult", "Is Tim an adult?", "PLAUSIBLE"),
        ("# Version 1.0\n\nThe timeout is 30 minutes.", "What is the timeout in version 2.0?", "PLAUSIBLE"),
        ("Notes:\nTim is a user.\n\nTom is a cat.", "Is Tom a cat?", "TRUE_CERTAIN"),
        ("The version of the app is 3.10.", "Is the version of the app 3.1?", "FALSE"),
        ("The version of the app is 3.10.", "Is the version of the app 3.10?", "TRUE_CERTAIN"),
        ("Birds can fly. Pingu is a bird. Pingu cannot fly.", "Can all birds fly?", "conflicting"),
        ("Birds can fly. Tweety is a bird.", "Can all birds fly?", "TRUE_CERTAIN"),
        ("Tom is a cat. Tom is not black.", "Are all cats black?", "FALSE"),
        ("Ann is in the admins group. Ann is in the finance group.", "Is Ann in the admins group?", "unsupported"),
        (
            "Ann is a guest. Guests can enter the lab. Guests can no longer enter the lab.",
            "Can Ann enter the lab?",
            "PLAUSIBLE",
        ),
    ],
)
def test_english_is_answered_no_more_surely_than_it_was_meant(text, question, outcome):
    (brain := Brain()).tell(text)
    answer = brain.ask(question)
    assert (answer.truth if answer.verdict == "supported" else answer.verdict) == outcome


def test_retracting_a_rule_takes_every_reading_of_its_clause():
    (brain := Brain()).tell("Whoever has the key can open the vault. Ann picked up the key.")
    assert brain.ask("Can Ann open the vault?").value is True
    brain.retract(1)
    assert brain.ask("Can Ann open the vault?").verdict == "unsupported"


def test_clock_times_and_padded_labels_are_no_quantities():
    (brain := Brain()).append(Fact("y", "CODE", "007A"))
    asked = ("12 pm", "LESS_THAN", "1 pm"), ("y", "CODE", "7A")
    assert [brain.reasoner.fact_exists(*fact).verdict for fact in asked] == ["unsupported"] * 2


def test_no_key_that_changes_a_rows_meaning_is_passed_over(tmp_path):
    (file := tmp_path / "facts.jsonl").write_text(
        '{"subject": "Tom", "relation": "IS_A", "object": "dog", "not": true, "plan": "pro"}'
    )
    (brain := Brain()).ingest(file)
    assert brain.log.get(1).record == Fact("Tom", "IS_A", "dog", negated=True, qualifiers={"plan": "pro"})
    file.write_text('{"if": "?x IS_A cat", "unless": "?x IS sad", "then": "?x IS happy"}')
    with pytest.raises(InputError, match="a rule has no 'unless'"):
        Brain().ingest(file)


@pytest.mark.parametrize(
    ("attribute", "value", "truth"),
    [
        ("target", "3.10", "PLAUSIBLE"),
        ("version", "3.10", "UNKNOWN"),
        ("version", "2.10", "TRUE_CERTAIN"),
        ("price", "3.10", "TRUE_CERTAIN"),
    ],
)
def test_a_rule_compares_by_what_the_attribute_is(attribute, value, truth):
    brain = Brain()
    brain.tell(f"The {attribute} of App is {value}. If the {attribute} of something is less than 3.9 then it is old.")
    assert brain.ask("Is App old?").truth == truth
