import os
import pickle
import random
import subprocess
import sys
from datetime import datetime

import msgspec
import pytest

from pybrain import Declaration, Entry, Fact, InputError, Rule
from pybrain.reason import Config, FactStore, Reasoner, TheoryLayer


def fact(words, **qualifiers):
    """A fact from its three words, with "not" before them for a denial."""
    *denial, subject, relation, target = words.split()
    return Fact(subject, relation, target, negated=bool(denial), qualifiers=qualifiers or None)


def rule(words):
    premises, conclusion = words.split(" -> ")
    return Rule(tuple(map(fact, premises.split(", "))), fact(conclusion))


def reasoner(*records, **settings):
    records = [(rule if "->" in one else fact)(one) if isinstance(one, str) else one for one in records]
    return Reasoner(FactStore(records), config=Config(**settings))


def steps(answer):
    return [evidence.step for evidence in answer.evidence]


def chain(relation, length):
    return [Fact(f"n{index}", relation, f"n{index + 1}") for index in range(length)]


def test_absence_is_unknown_and_a_denied_premise_needs_a_proven_denial():
    facts = reasoner("not ?x IS wet -> ?x IS dry", "not towel IS wet", "rug IS red")
    assert facts.fact_exists("towel", "IS", "dry").truth == "TRUE_CERTAIN"
    assert (facts.fact_exists("towel", "IS", "wet").truth, facts.fact_exists("towel", "IS", "wet").value) == (
        "FALSE",
        False,
    )
    assert facts.fact_exists("rug", "IS", "dry").reason == "no_evidence"
    assert facts.fact_exists("mat", "IS", "dry").reason == "entity_not_found"


def test_a_stated_fact_is_the_proof_even_where_a_rule_gives_it_too():
    answer = reasoner("a IS red", "?x IS red -> ?x IS warm", "a IS warm").fact_exists("a", "IS", "warm")
    assert (answer.provenance["method"], steps(answer)) == ("direct", [3])


def test_a_conflict_reaches_what_rests_on_it_and_nothing_else():
    facts = reasoner(
        "a IS red",
        "not a IS red",
        "a IS big",
        "?x IS red -> ?x IS warm",
        "?x IS red -> ?x IS seen",
        "?x IS big -> ?x IS seen",
    )
    claim, resting = facts.fact_exists("a", "IS", "red"), facts.fact_exists("a", "IS", "warm")
    assert (claim.verdict, claim.reason, claim.value, steps(claim)) == ("conflicting", "contradiction", None, [1, 2])
    assert (resting.verdict, resting.reason, steps(resting)) == ("conflicting", "contested_premise", [1, 2, 4])
    assert steps(facts.fact_exists("a", "IS", "seen")) == [3, 6]


def test_two_values_conflict_until_a_qualifier_or_a_retraction_picks_one():
    store = FactStore([fact("limit HAS_VALUE 30", version="1.0"), fact("limit HAS_VALUE 15", version="2.0")])
    question = fact("limit HAS_VALUE ?value")
    answer = Reasoner(store).query(question)
    assert (answer.verdict, answer.reason, steps(answer)) == ("conflicting", "several_values", [1, 2])
    assert "Say which version is meant" in answer.explanation
    assert Reasoner(store).query(question, qualifiers={"Version": 2.0}).value == "15"
    assert Reasoner(store).query(question, qualifiers={"version": 3}).verdict == "unsupported"
    store.retract(2)
    answer = Reasoner(store).query(question)
    assert (answer.value, answer.provenance["qualifiers"]) == ("30", [{"version": "1.0"}])
    assert Reasoner(store).query(question, at=2).verdict == "conflicting"


def test_a_proof_never_joins_two_versions_unless_its_premises_name_them():
    facts = [fact("a IS red", version=1), fact("a IS big", version=2)]
    assert reasoner(*facts, "?x IS red, ?x IS big -> ?x IS odd").fact_exists("a", "IS", "odd").truth == "UNKNOWN"
    across = Rule((fact("?x IS red", version=1), fact("?x IS big", version=2)), fact("?x IS changed"))
    assert reasoner(*facts, across).fact_exists("a", "IS", "changed", qualifiers={"version": 2}).value is True


@pytest.mark.parametrize(
    ("stated", "asked", "truth"),
    [
        ("30 minutes", "0.5 hour", "TRUE_CERTAIN"),
        ("30 minutes", "1 hour", "FALSE"),
        ("30 minutes", 30, "UNKNOWN"),
        ("5 MW", "5 mW", "FALSE"),
        (1, True, "FALSE"),
        (2, 2.0, "TRUE_CERTAIN"),
        ("2.0", 2.0, "TRUE_CERTAIN"),
        ("1.10", "1.1", "UNKNOWN"),
        (0, 0, "TRUE_CERTAIN"),
    ],
)
def test_values_are_compared_by_what_they_mean(stated, asked, truth):
    assert reasoner(Fact("x", "HAS_VALUE", stated)).fact_exists("x", "HAS_VALUE", asked).truth == truth


def test_one_quantity_in_two_units_is_one_value_however_it_is_looked_up():
    others = [Fact(f"job{index}", "HAS_VALUE", f"{index} seconds") for index in range(40)]
    facts = reasoner(Fact("x", "HAS_VALUE", "30 minutes"), Fact("x", "HAS_VALUE", "0.5 hour"), *others)
    assert facts.query(fact("x HAS_VALUE ?value")).value == "30 minutes"
    assert facts.query(Fact("?name", "HAS_VALUE", "1800 s")).value == "x"


def test_a_query_gives_one_value_a_sorted_list_rows_or_yes():
    facts = reasoner(Fact("Bob", "AGE", 9), Fact("Ann", "AGE", 10), "Ann LIKES Bob", "not Bob LIKES Ann")
    assert facts.query(fact("?x LIKES ?y"), fact("?y AGE ?age"), want="?age").value == 9
    assert facts.query(fact("?x AGE ?age"), want="?age").value == [9, 10]
    assert facts.query(fact("?x AGE ?age")).value == [("Ann", 10), ("Bob", 9)]
    assert facts.query(fact("?x LIKES ?y"), fact("not ?y LIKES ?x"), want=()).value is True
    assert facts.query(fact("Ann LIKES Bob"), fact("Bob LIKES Ann")).value is False
    assert facts.query(fact("?x LIKES ?x")).reason == "no_evidence"


def test_names_match_exactly_or_by_the_only_loose_spelling():
    facts = reasoner("Big_Tom IS_A cat", "may IS_A month", "May IS_A person")
    assert facts.fact_exists("big tom", "is a", "Cat").value is True
    assert facts.query(fact("May is-a ?kind")).value == "person"
    assert facts.fact_exists("MAY", "IS_A", "month").reason == "ambiguous_name"
    assert facts.fact_exists("MAY", "IS_A", "month", at=2).value is True


def test_a_question_about_a_kind_is_about_an_arbitrary_member():
    facts = reasoner(
        "cat IS_A animal",
        "?x IS_A cat -> ?x FEARS dog",
        "?x IS_A animal -> ?x FEARS fire",
        "?x IS_A cat -> not ?x IS cold",
    )
    assert facts.query(fact("cat FEARS ?what")).value == ["dog", "fire"]
    assert facts.fact_exists("cat", "IS", "cold").truth == "FALSE"
    assert facts.fact_exists("animal", "FEARS", "dog").truth == "UNKNOWN"
    assert facts.query(fact("cat IS_A ?kind")).value == "animal"


def test_rules_that_disagree_about_a_kind_conflict():
    facts = reasoner("bat IS_A mammal", "?x IS_A mammal -> not ?x CAN fly", "?x IS_A bat -> ?x CAN fly")
    assert facts.fact_exists("bat", "CAN", "fly").verdict == "conflicting"


def test_a_rule_that_states_transitivity_is_cited_for_the_chain(check_proof):
    records = [rule("?b OVER ?c, ?a OVER ?b -> ?a OVER ?c"), *chain("OVER", 300)]
    answer = reasoner(*records, max_reasoner_iterations=5000).fact_exists("n0", "OVER", "n300")
    assert check_proof(answer, lambda step: records[step - 1]) == [("n0", "OVER", "n300", False)]
    assert len(answer.evidence) == 301


def test_layers_add_and_hide_facts_for_one_question():
    facts = reasoner("a IS red", "b IS red", "?x IS red -> ?x IS warm")
    swap, undo = (
        TheoryLayer("swap", [fact("c IS red")], [fact("a IS ?any")]),
        TheoryLayer("undo", hides=[fact("c IS red")]),
    )
    answer = facts.query(fact("?x IS warm"), context_stack=[swap])
    assert (answer.value, steps(answer), answer.provenance["active_layers"]) == (["b", "c"], [2, 3], ["swap"])
    assert facts.query(fact("?x IS warm"), context_stack=[swap, undo]).value == "b"
    assert facts.query(fact("?x IS warm"), context_stack=[undo, swap]).value == ["b", "c"]
    assert facts.query(fact("?x IS warm")).value == ["a", "b"]


def test_at_a_time_later_facts_and_rules_are_left_out():
    facts = reasoner(
        Entry(record=fact("a IS red"), time=datetime(2026, 1, 2)),
        Entry(record=rule("?x IS red -> ?x IS warm"), time=datetime(2026, 1, 4)),
    )
    days = [
        [facts.fact_exists("a", "IS", one, at=datetime(2026, 1, day)).value for day in (1, 3, 5)]
        for one in ("red", "warm")
    ]
    assert days == [[None, True, True], [None, None, True]]
    assert facts.fact_exists("a", "IS", "red", at=3).reason == "step_out_of_range"


def test_a_store_matches_only_what_is_stated():
    store = FactStore([*chain("IS_A", 2), Fact("n0", "IS_A", "n0"), Fact("n0", "SIZE", 3, qualifiers={"version": 1})])
    assert store.match(fact("n0 IS_A ?kind")) == [{"?kind": "n1"}, {"?kind": "n0"}]
    assert store.match(fact("?x IS_A ?x")) == [{"?x": "n0"}]
    assert store.match(fact("?x IS_A ?x"), at=2) == []
    assert [store.match(fact("n0 SIZE ?size", version=version)) for version in (1, 2)] == [[{"?size": 3}], []]


def test_a_chain_of_ten_thousand_rules_is_proved_and_its_proof_is_plain_data():
    rules = [rule(f"?x IS p{index} -> ?x IS p{index + 1}") for index in range(10_000)]
    answer = reasoner("a IS p0", *rules).fact_exists("a", "IS", "p10000")
    assert (answer.truth, len(answer.evidence)) == ("TRUE_CERTAIN", 10_001)
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert msgspec.json.decode(msgspec.json.encode(answer))["provenance"]["proof"]["conclusions"] == [10_000]
    assert max(map(len, answer.provenance["proof"].lines())) < 160


SIZES = [
    Declaration("UNDER", "inverse", "OVER"),
    *(Declaration(relation, property) for relation in ("OVER", "UNDER") for property in ("transitive", "asymmetric")),
]
ABOVE = "?x OVER ?y -> ?x ABOVE ?y"


@pytest.mark.parametrize(
    ("relation", "records", "question", "truth"),
    [
        ("IS_A", [], "n0 IS_A ?kind", "TRUE_CERTAIN"),
        ("IS_A", ["n400 IS_A n0"], "n0 IS_A other", "UNKNOWN"),
        ("IS_A", ["n400 DISJOINT_WITH other"], "n0 IS_A n400", "TRUE_CERTAIN"),
        ("IS_A", ["n400 DISJOINT_WITH other"], "other IS_A n0", "FALSE"),
        ("IS_A", [Declaration("HAS", "inherited"), "n400 HAS wings"], "?x HAS wings", "TRUE_CERTAIN"),
        ("OVER", SIZES, "n400 UNDER n0", "TRUE_CERTAIN"),
        ("OVER", SIZES, "n400 OVER n0", "FALSE"),
        ("OVER", SIZES, "n0 OVER ?x", "TRUE_CERTAIN"),
        ("OVER", [ABOVE, "?x OVER ?y, ?y ABOVE ?z -> ?x ABOVE ?z"], "n0 ABOVE n400", "TRUE_CERTAIN"),
        ("OVER", [ABOVE, "?x ABOVE ?y, ?y OVER ?z -> ?x ABOVE ?z"], "n0 ABOVE ?z", "TRUE_CERTAIN"),
    ],
)
def test_a_chain_takes_iterations_in_proportion_to_its_length(relation, records, question, truth):
    for_each_link = Config().max_reasoner_iterations // 10_000
    facts = reasoner(*chain(relation, 400), *records, max_reasoner_iterations=400 * for_each_link // 2)
    assert facts.query(fact(question)).truth == truth


@pytest.mark.parametrize("stated", ["CONTAINS", "PART_OF"])
def test_a_path_in_a_tree_is_sought_from_the_leaf_whichever_way_it_is_stated(stated, check_proof):
    pairs = [(f"n{index // 4}", f"n{index}") for index in range(1, 2000)]
    records = [Declaration("CONTAINS", "transitive"), Declaration("PART_OF", "inverse", "CONTAINS")]
    records += [Fact(one, stated, other) if stated == "CONTAINS" else Fact(other, stated, one) for one, other in pairs]
    answer = reasoner(*records, max_reasoner_iterations=200).fact_exists("n0", "CONTAINS", "n1999")
    assert check_proof(answer, lambda step: records[step - 1]) == [("n0", "CONTAINS", "n1999", False)]


def test_past_the_limit_the_truth_is_a_timeout_and_never_a_wrong_one():
    records = [*chain("IS_A", 6), "n6 DISJOINT_WITH other", "n0 IS_A other", "n3 IS red"]
    for question in map(fact, ("n0 IS_A n6", "n1 IS_A n6", "n1 IS_A other", "n6 IS_A n0", "n1 IS_A ?kind")):
        answers = [reasoner(*records, max_reasoner_iterations=limit).query(question) for limit in range(1, 400, 7)]
        timeouts = [answer for answer in answers if answer.truth == "UNKNOWN_TIMEOUT"]
        assert {(answer.verdict, answer.reason) for answer in timeouts} == {("unsupported", "iteration_limit")}
        assert answers[len(timeouts) :] == [reasoner(*records).query(question)] * (len(answers) - len(timeouts)) != []


def test_the_limit_and_the_proof_do_not_depend_on_pythons_hash_seed():
    program = """
from pybrain import Declaration, Fact
from pybrain.reason import Config, FactStore, Reasoner
links = [Fact(f"n{a}", "OVER", f"n{a + b}") for a in range(40) for b in (1, 2)]
store = FactStore([*links, Declaration("OVER", "transitive"), Declaration("OVER", "asymmetric")])
for limit in range(1, 3000, 150):
    print(Reasoner(store, config=Config(max_reasoner_iterations=limit)).query(Fact("n0", "OVER", "?x")))
"""
    outputs = {
        subprocess.check_output([sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed}, text=True)
        for seed in "12"
    }
    [output] = outputs
    assert "UNKNOWN_TIMEOUT" in output
    assert "TRUE_CERTAIN" in output


@pytest.mark.parametrize("seed", range(12))
def test_the_taxonomy_shortcut_answers_as_the_solver_does(seed, check_proof):
    rng, names = random.Random(seed), [*"abcdef", "7"]
    records = [Fact(rng.choice(names), "IS_A", rng.choice([*names, 7])) for _ in range(10)]
    store = FactStore(Entry(record=record, plausible=rng.random() < 0.1) for record in records)
    if seed % 2:
        store.retract(rng.randint(1, 10))
    at = rng.choice((None, 6, 10))
    for subject in names:
        for kind in names:
            quick = Reasoner(store).fact_exists(subject, "IS_A", kind, at=at)
            slow = Reasoner(store).query(Fact(subject, "IS_A", kind), at=at)
            assert (quick.truth, quick.reason, quick.provenance.keys()) == (
                slow.truth,
                slow.reason,
                slow.provenance.keys(),
            )
            assert (quick.provenance["method"], len(quick.evidence)) == (slow.provenance["method"], len(slow.evidence))
            if quick.value and all(records[step - 1].object != 7 for step in steps(quick)):
                assert check_proof(quick, lambda step: records[step - 1]) == [(subject, "IS_A", kind, False)]


def test_a_proof_is_drawn_as_a_tree_with_a_shared_branch_once():
    records = ["a IS red", "?x IS red -> ?x IS warm", "?x IS warm -> ?x IS soft"]
    last = Entry(record=rule("?x IS warm, ?x IS soft -> ?x IS cosy"), source="rules.txt", line=7, text="Soft is cosy.")
    assert str(reasoner(*records, last).fact_exists("a", "IS", "cosy").provenance["proof"]).splitlines() == [
        'a IS cosy  (by the rule: step 4, rules.txt:7 "Soft is cosy.")',
        '├─ [1] a IS warm  (by the rule: step 2, appended "if ?x IS red then ?x IS warm")',
        "│  └─ a IS red  (step 1, appended)",
        '└─ a IS soft  (by the rule: step 3, appended "if ?x IS warm then ?x IS soft")',
        "   └─ a IS warm  see [1]",
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Config(max_reasoner_iterations=0), "must be at least 1"),
        (lambda: Config(max_reasoner_iterations=1e6), "must be an int"),
        (lambda: Config(epsilon=float("nan")), "epsilon must be a finite number"),
        (lambda: Reasoner([]), "needs a FactStore"),
        (lambda: FactStore(["Tom is a cat"]), "takes Facts, Rules and Declarations"),
        (lambda: FactStore([fact("a IS b"), fact("?x IS b")]), "record 2: a fact cannot have a variable"),
        (lambda: FactStore().retract(1), "there is no step 1"),
        (lambda: reasoner().fact_exists("a", "IS", None), "has no object"),
        (lambda: reasoner().fact_exists(["a"], "IS_A", "b"), "the subject must be"),
        (lambda: reasoner().fact_exists("a", "?relation", "b"), "a relation cannot be a variable"),
        (lambda: reasoner().fact_exists("a", "IS", "b", at=-1), "cannot be negative"),
        (lambda: reasoner().fact_exists("a", "IS", "b", context_stack=[1]), "sequence of TheoryLayers"),
        (lambda: reasoner().query(fact("a IS b"), qualifiers={"version": "?v"}), "version cannot be a variable"),
        (lambda: reasoner().query(), "at least one pattern"),
        (lambda: reasoner().query(("a", "IS", "b")), "a pattern must be a Fact"),
        (lambda: reasoner().query(fact("?x IS b"), want="?y"), r"no pattern has \?y"),
        (lambda: TheoryLayer("if", [fact("?x IS b")]), "cannot add a fact with a variable"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
