import random

import numpy as np
import pytest

from pybrain import Declaration, Fact, InputError, InputTypeError
from pybrain.hashing import hash_bytes
from pybrain.reason import (
    ConceptStore,
    Config,
    FactStore,
    MathEngine,
    Reasoner,
    RelationPermuter,
    Retriever,
    TemporalMemory,
    TheoryLayer,
)

NAMES = [f"symbol {number}" for number in range(1000)]
RELATIONS = [f"R{number}" for number in range(20)]


def reasoner(*lines, **settings):
    return Reasoner(
        FactStore([Fact(*line.split()) if isinstance(line, str) else line for line in lines]), config=Config(**settings)
    )


def test_symbols_and_permutations_are_the_same_for_good():
    symbol, order = Retriever(["smoke"])["smoke"], RelationPermuter().order("caused by")
    assert (hash_bytes(symbol.tobytes()), hash_bytes(order.astype("<u4").tobytes())) == (3916417481, 749498182)
    assert np.array_equal(order, RelationPermuter().order("CAUSED_BY"))
    assert not np.array_equal(symbol, Retriever(["smoke"], Config(seed=1))["smoke"])


def test_symbols_are_as_unrelated_as_random_vectors():
    retriever = Retriever(NAMES)
    matrix = np.array([retriever[name] for name in NAMES], np.float32) / 4
    similarities = (matrix @ matrix.T)[np.triu_indices(1000, 1)] / 32
    assert set(np.unique(matrix)) == {-1, 1}
    assert (abs(similarities.mean()) < 0.01, abs(similarities.std() - 1) < 0.01, abs(similarities).max() < 5.5) == (
        True,
    ) * 3


def test_binding_hides_a_symbol_and_unbinding_restores_it():
    symbol, permuter = Retriever(["fire"])["fire"], RelationPermuter()
    bound = permuter.bind(symbol, "CAUSES")
    assert abs(MathEngine.similarity(bound, symbol)) < 4.5
    assert np.array_equal(permuter.unbind(bound, "CAUSES"), symbol)


def test_abduction_from_profiles_of_twenty_facts_among_a_thousand_symbols():
    rng, store = random.Random(1), FactStore()
    truth = {f"subject {at}": {relation: rng.choice(NAMES) for relation in RELATIONS} for at in range(40)}
    store.extend(Fact(subject, *pair) for subject, facts in truth.items() for pair in facts.items())
    asked = [*RELATIONS[:5], *(f"ABSENT{number}" for number in range(5))]
    store.extend(Fact(f"owner of {name}", relation, name) for name in NAMES for relation in asked)
    concepts, facts = ConceptStore(store), Reasoner(store)
    for name in NAMES:
        concepts.set_priority(name, rng.random())
    right = false = 0
    for subject, own in truth.items():
        profile = facts.profile(subject)
        for relation in asked[:5]:
            answer = facts.abductive(profile, relation)
            right += (answer.value, [one.text for one in answer.evidence]) == (
                own[relation],
                [f"{subject} {relation} {own[relation]}"],
            )
            assert len(answer.provenance["candidates"]) == 10
        false += sum(facts.abductive(profile, relation).verdict == "supported" for relation in asked[5:])
    assert right >= 0.95 * 200
    assert false <= 0.02 * 200


def test_abduction_from_a_damaged_profile_still_finds_the_object():
    facts = reasoner("smoke CAUSED_BY fire", "smoke COLOUR grey", "flood CAUSED_BY rain")
    damaged = facts.profile("smoke") * (np.random.default_rng(1).random(1024) < 0.3)
    answer = facts.abductive(damaged, "caused by")
    assert (answer.value, answer.truth) == ("fire", "PLAUSIBLE")
    assert answer.provenance["hypotheses"][0].facts == (Fact("smoke", "CAUSED_BY", "fire"),)
    assert facts.abductive(damaged, "WEIGHS").reason == "no_candidates"


def test_hypotheses_rank_by_what_they_explain_and_then_by_priority():
    facts = reasoner("flu CAUSES fever", "flu CAUSES cough", "cold CAUSES cough", "smoke CAUSES cough")
    concepts = ConceptStore(facts.facts)
    concepts.set_priority("flu", 0)
    concepts.set_priority("smoke", 1)
    answer = facts.abductive(["Fever", "cough", "rash"], "CAUSES", inverse=True)
    scores = {one.name: one.score for one in answer.provenance["hypotheses"]}
    assert scores == pytest.approx({"smoke": 0.7 / 3 + 0.3, "flu": 0.7 * 2 / 3, "cold": 0.7 / 3 + 0.15})
    assert (answer.value, answer.provenance["unexplained"]) == ("smoke", ["rash"])
    both = facts.abductive(["fever", "cough"], "CAUSES", inverse=True)
    assert (both.value, [one.step for one in both.evidence]) == ("flu", [1, 2])


def test_abduction_from_names_uses_inference_and_layers_and_shows_conflicts():
    facts = reasoner("fire CAUSES smoke", Declaration("CAUSED_BY", "inverse", "CAUSES"))
    assert [one.step for one in facts.abductive("smoke", "CAUSED_BY").evidence] == [1, 2]
    layer = TheoryLayer("wet", hides=[Fact("fire", "CAUSES", "?any")])
    assert facts.abductive("smoke", "CAUSED_BY", context_stack=[layer]).verdict == "unsupported"
    facts.facts.add(Fact("fire", "CAUSES", "smoke", negated=True))
    assert facts.abductive("smoke", "CAUSED_BY").verdict == "conflicting"


def test_no_cause_is_missed_among_more_than_a_vector_can_hold():
    facts = reasoner(*(f"cough CAUSED_BY c{number}" for number in range(300)))
    ConceptStore(facts.facts).record_usage("c217")
    assert facts.abductive("cough", "CAUSED_BY").value == "c217"


def test_analogy_among_a_thousand_composed_concepts():
    rng, cells = random.Random(2), [(a, b, c) for a in range(10) for b in range(10) for c in range(10)]
    facts = reasoner(*(Fact(str(cell), f"R{axis}", f"v{axis}.{cell[axis]}") for cell in cells for axis in range(3)))
    right = 0
    for _ in range(200):
        axis, (start, end) = rng.randrange(3), rng.sample(range(10), 2)
        one, other = rng.sample([cell for cell in cells if cell[axis] == start], 2)
        moved = [str((*cell[:axis], end, *cell[axis + 1 :])) for cell in (one, other)]
        right += facts.analogical(str(one), moved[0], str(other)).value == moved[1]
    assert right >= 0.99 * 200


ROYALS = [
    "man SEX male",
    "man RANK common",
    "woman SEX female",
    "woman RANK common",
    "king SEX male",
    "king RANK royal",
]


def test_analogy_cites_its_facts_and_takes_vectors_too():
    facts = reasoner(*ROYALS, "queen SEX female", "queen RANK royal", "rock IS hard")
    answer = facts.analogical("man", "woman", "King")
    assert (answer.value, answer.truth, len(answer.evidence)) == ("queen", "PLAUSIBLE", 8)
    assert (answer.provenance["distance"], answer.provenance["weighed_most"]) == (0, ["queen SEX female"])
    assert facts.analogical(*map(facts.profile, ("man", "woman", "king"))).value == "queen"


@pytest.mark.parametrize(
    "others",
    [[], ["prince SEX male", "prince RANK royal"], ["girl SEX female", "girl RANK common"], ["crown RANK royal"]],
)
def test_analogy_abstains_where_nothing_differs_in_that_way(others):
    assert reasoner(*ROYALS, *others).analogical("man", "woman", "king").reason == "no_candidates"


def test_analogy_passes_over_a_nearer_name_for_one_with_further_facts():
    queen = ["queen SEX female", "queen RANK royal", "queen WEARS crown", "queen LIVES_IN palace"]
    answer = reasoner(*ROYALS, *queen, "crown RANK royal").analogical("man", "woman", "king")
    assert (answer.value, answer.explanation) == ("queen", "It is the nearest, but not exact.")


def test_analogy_never_picks_among_equals():
    facts = reasoner(*ROYALS, "queen SEX female", "queen RANK royal", "empress SEX female", "empress RANK royal")
    assert facts.analogical("man", "woman", "king").explanation == "These fit equally well: empress, queen."


def test_analogy_follows_a_relation_that_joins_the_first_two():
    facts = reasoner("Paris CAPITAL_OF France", "Rome CAPITAL_OF Italy")
    assert facts.analogical("Paris", "France", "Rome").value == "Italy"
    assert facts.analogical("France", "Paris", "Italy").value == "Rome"
    assert facts.analogical("Paris", "France", "Oslo").reason == "entity_not_found"


def test_a_search_among_profiles_stops_at_the_limit_on_iterations():
    assert reasoner(*ROYALS, max_reasoner_iterations=7).analogical("man", "woman", "king").truth == "UNKNOWN_TIMEOUT"


def test_temporal_recall_reaches_eight_steps_back_in_four_hundred_events():
    rng, facts, right = random.Random(3), reasoner(), np.zeros(9)
    memory = TemporalMemory(NAMES)
    for _ in range(50):
        memory.extend(history := rng.choices(NAMES, k=400))
        right += [facts.temporal_recall(memory, steps).value == history[-1 - steps] for steps in range(9)]
    assert right.min() >= 0.9 * 50


def test_recall_is_only_plausible_and_abstains_on_what_has_faded():
    facts, memory = reasoner(), TemporalMemory([*range(100), "5", 5])
    state = memory.state
    memory.append("later")
    assert [facts.temporal_recall(memory, steps, state=state).value for steps in range(3)] == [5, "5", 99]
    assert facts.temporal_recall(memory, 0).truth == "PLAUSIBLE"
    assert {facts.temporal_recall(memory, steps).reason for steps in range(50, 100)} == {"no_candidates"}
    assert facts.temporal_recall(memory, 10**30).reason == "step_out_of_range"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda facts: facts.abductive(np.zeros(1024), "SEX"), InputTypeError, "int8"),
        (lambda facts: facts.abductive(np.zeros(8, np.int8), "SEX"), InputError, "1,024 dimensions"),
        (lambda facts: facts.abductive(facts.profile("man"), "SEX", inverse=True), InputError, "needs names"),
        (lambda facts: facts.abductive("?x", "SEX"), InputError, "variable"),
        (lambda facts: facts.analogical("man", "woman", 3), InputTypeError, "int8, not int"),
        (lambda facts: facts.profile("nobody"), InputError, "no fact describes nobody"),
        (lambda facts: facts.temporal_recall(TemporalMemory(), -1), InputError, "negative"),
        (lambda facts: facts.temporal_recall(np.zeros(1024, np.int8), 1), InputTypeError, "TemporalMemory"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call(reasoner(*ROYALS))
