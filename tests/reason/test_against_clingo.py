"""On random programs, every answer must be what clingo derives from the plain definitions."""

import random
from itertools import product

import clingo
import pytest

from pybrain import Declaration, Entry, Fact, Rule
from pybrain.reason import FactStore, Reasoner, contradictions, scope

NAMES = ("a", "b", "c", "d")
RELATIONS = ("P", "Q", "R", "IS_A")
VARIABLES = ("?X", "?Y", "?Z")
VERSIONS = (1, 2)
PROPERTIES = ("transitive", "transitive", "symmetric", "asymmetric", "inverse", "inherited", "single_valued")

# holds(Version, Sign, Relation, Subject, Object) is what follows at all.
DEDUCTION = """
is("IS_A", transitive). is("DISJOINT_WITH", symmetric). sign(yes; no).
inverse(R, S) :- inverse(S, R).
holds(V, yes, R, X, Z) :- is(R, transitive), holds(V, yes, R, X, Y), holds(V, yes, R, Y, Z).
holds(V, N, R, X, Y) :- is(R, symmetric), holds(V, N, R, Y, X).
holds(V, N, R, X, Y) :- inverse(R, S), holds(V, N, S, Y, X).
holds(V, N, R, X, Y) :- is(R, inherited), holds(V, yes, "IS_A", X, K), holds(V, N, R, K, Y).
holds(V, no, R, X, Y) :- is(R, asymmetric), holds(V, yes, R, Y, X).
holds(V, no, R, X, Y) :- is(R, single_valued), holds(V, yes, R, X, Z), name(Y), Y != Z.
under(V, X, X) :- version(V), name(X).
under(V, X, K) :- holds(V, yes, "IS_A", X, K).
holds(V, no, "IS_A", X, Y) :- holds(V, yes, "DISJOINT_WITH", J, K), under(V, X, J), under(V, Y, K).
contested(R, X, Y) :- holds(_, yes, R, X, Y), holds(_, no, R, X, Y).
"""
# sound(Grade, ...) is what follows with nothing contested: at grade `certain`, with nothing plausible either.
# The premises of a chain are its links, and not the shorter chains inside it.
SOUNDNESS = """
grade(certain; plausible).
link(G, V, N, R, X, Y) :- step(G, V, N, R, X, Y), not contested(R, X, Y).
step(G, V, N, R, X, Y) :- is(R, symmetric), link(G, V, N, R, Y, X).
step(G, V, N, R, X, Y) :- inverse(R, S), link(G, V, N, S, Y, X).
step(G, V, N, R, X, Y) :- is(R, inherited), link(G, V, yes, "IS_A", X, K), link(G, V, N, R, K, Y).
step(G, V, no, R, X, Y) :- is(R, asymmetric), sound(G, V, yes, R, Y, X).
step(G, V, no, R, X, Y) :- is(R, single_valued), sound(G, V, yes, R, X, Z), name(Y), Y != Z.
excludes(G, V, X, K) :- sound(G, V, yes, "DISJOINT_WITH", X, K).
excludes(G, V, X, K) :- link(G, V, yes, "IS_A", X, J), excludes(G, V, J, K).
step(G, V, no, "IS_A", X, Y) :- excludes(G, V, X, Y).
step(G, V, no, "IS_A", X, Y) :- excludes(G, V, X, K), sound(G, V, yes, "IS_A", Y, K).
path(G, V, R, X, Y) :- is(R, transitive), link(G, V, yes, R, X, Y).
path(G, V, R, X, Z) :- path(G, V, R, X, Y), link(G, V, yes, R, Y, Z).
sound(G, V, N, R, X, Y) :- link(G, V, N, R, X, Y).
sound(G, V, yes, R, X, Y) :- path(G, V, R, X, Y), not contested(R, X, Y).
sound(G, V, N, R, X, Y) :- inverse(R, S), sound(G, V, N, S, Y, X).
#show holds/5. #show sound/6.
"""


def random_program(rng):
    relations, denials = rng.sample(RELATIONS, rng.randint(2, 4)), rng.choice((0, 0.1, 0.3))
    entries = []
    for property in rng.choices(PROPERTIES, k=rng.randint(0, 3)):
        other = rng.choice(relations) if property == "inverse" else None
        entries.append(Entry(record=Declaration(rng.choice(relations), property, other)))
    single_valued = any(entry.record.property == "single_valued" for entry in entries)

    def fact(terms, *, negated=None, versioned=0):
        relation = "DISJOINT_WITH" if "IS_A" in relations and rng.random() < 0.06 else rng.choice(relations)
        qualifiers = {"version": rng.choice(VERSIONS)} if rng.random() < versioned else None
        negated = rng.random() < denials if negated is None else negated
        return Fact(rng.choice(terms), relation, rng.choice(terms), negated=negated, qualifiers=qualifiers)

    def variables(facts):
        return [term for one in facts for term in (one.subject, one.object) if term in VARIABLES]

    versioned = rng.choice((0, 0.3))
    records = [fact(NAMES, versioned=versioned) for _ in range(rng.randint(2, 9))]
    for _ in range(rng.randint(0, 5)):
        premises = [fact(VARIABLES * 4 + NAMES, negated=False) for _ in range(rng.randint(1, 3))]
        if rng.random() < 2 * denials:  # The values that a single-valued relation lacks cannot be listed.
            premises.append(fact([*(variables(premises) if single_valued else VARIABLES) * 3, *NAMES], negated=True))
        rng.shuffle(premises)
        records.append(Rule(tuple(premises), fact([*variables(premises) * 3, *NAMES], versioned=versioned / 2)))
    entries += [Entry(record=record, plausible=rng.random() < 0.1) for record in records]
    rng.shuffle(entries)
    return entries, relations


def arguments(fact):
    subject, target = (term[1:] if term in VARIABLES else f'"{term}"' for term in (fact.subject, fact.object))
    return f'{"no" if fact.negated else "yes"}, "{fact.relation}", {subject}, {target}'


def as_clauses(entry):
    record = entry.record
    if isinstance(record, Declaration):
        if record.other:
            return f'inverse("{record.relation}", "{record.other}").'
        return f'is("{record.relation}", {record.property}).'
    premises, head = (record.premises, record.conclusion) if isinstance(record, Rule) else ((), record)
    where = "version(V)" + (f", V = {head.qualifiers['version']}" if head.qualifiers else "")
    grade = "G = plausible" if entry.plausible else "grade(G)"
    holds = "".join(f", holds(V, {arguments(premise)})" for premise in premises)
    sound = "".join(f", sound(G, V, {arguments(premise)})" for premise in premises)
    return f"holds(V, {arguments(head)}) :- {where}{holds}. step(G, V, {arguments(head)}) :- {where}, {grade}{sound}."


def solve(entries, versions):
    """For each grade of "holds", "plausible" and "certain", the literals that have it in each version."""
    domain = [*(f'name("{name}").' for name in NAMES), *(f"version({version})." for version in versions)]
    control = clingo.Control(["--warn=none"])
    control.add("\n".join([DEDUCTION, SOUNDNESS, *domain, *map(as_clauses, entries)]))
    control.ground()
    found = {grade: {version: set() for version in versions} for grade in ("holds", "plausible", "certain")}
    with control.solve(yield_=True) as models:
        for atom in next(iter(models)).symbols(shown=True):
            *grade, version, sign, relation, subject, target = atom.arguments
            fact = subject.string, relation.string, target.string, sign.name == "no"
            found[grade[0].name if grade else "holds"][version.number].add(fact)
    return found


def rows(model, grade, patterns, want):
    found = set()
    for literals, values in product(model[grade].values(), product(NAMES, repeat=len(VARIABLES))):
        value = dict(zip(VARIABLES, values, strict=True)).get
        if all(
            (value(p.subject, p.subject), p.relation, value(p.object, p.object), p.negated) in literals
            for p in patterns
        ):
            found.add(tuple(map(value, want)))
    return found


def expected_claim(model, fact):
    def has(grade, literal):
        return any(literal in literals for literals in model[grade].values())

    for negated, truth in ((fact.negated, "TRUE_CERTAIN"), (not fact.negated, "FALSE")):
        if has("holds", literal := (fact.subject, fact.relation, fact.object, negated)):
            if not has("plausible", literal):
                return "conflicting", "UNKNOWN", None
            return "supported", truth if has("certain", literal) else "PLAUSIBLE", truth != "FALSE"
    return "unsupported", "UNKNOWN", None


def individuals(entries):
    """The names that no rule takes for a kind. A question about a kind is about an arbitrary member too."""
    rules = [entry.record for entry in entries if isinstance(entry.record, Rule)]
    kinds = {premise.object for rule in rules for premise in rule.premises if premise.relation == "IS_A"}
    if kinds & set(VARIABLES):
        kinds |= {entry.record.object for entry in entries if isinstance(entry.record, Fact)}
    return [name for name in NAMES if name not in kinds]


@pytest.mark.parametrize("seed", range(120))
def test_answers_equal_clingos_and_their_proofs_check(seed, check_proof, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(contradictions, "_LONG_CHAIN", rng.choice((0, 32)))
    monkeypatch.setattr(scope, "_FANNING", rng.choice((0, 1.25)))
    entries, relations = random_program(rng)
    reasoner, subjects = Reasoner(FactStore(entries)), individuals(entries)
    at, version = rng.choice((None, None, len(entries) - 2)), rng.choice((None, None, *VERSIONS))
    model = solve(entries[:at], [version] if version else VERSIONS)
    options = {"at": at, "qualifiers": version and {"version": version}}

    def record_at(step):
        return entries[:at][step - 1].record

    for subject, relation, target in product(subjects, relations, NAMES):
        if rng.random() < 0.2:
            answer = reasoner.query(fact := Fact(subject, relation, target, negated=True), **options)
        else:
            answer, fact = reasoner.fact_exists(subject, relation, target, **options), Fact(subject, relation, target)
        verdict, truth, value = expected_claim(model, fact)
        truth = "PLAUSIBLE" if "qualifiers" in answer.provenance else truth
        assert (answer.verdict, answer.truth, answer.value) == (verdict, truth, value), fact
        if answer.verdict != "unsupported":
            conclusions = check_proof(answer, record_at)
            if answer.verdict == "supported":
                assert conclusions == [(subject, relation, target, fact.negated == answer.value)]

    for _ in range(4):
        patterns = [
            Fact(rng.choice([*VARIABLES * 2, *subjects]), rng.choice(relations), rng.choice(VARIABLES * 2 + NAMES))
            for _ in range(rng.randint(1, 3))
        ]
        if not (used := sorted({term for one in patterns for term in (one.subject, one.object)} & set(VARIABLES))):
            continue
        want = rng.sample(used, rng.randint(1, len(used)))
        answer = reasoner.query(*patterns, want=want, **options)
        every, sound, certain = (rows(model, grade, patterns, want) for grade in model)
        assert answer.verdict == ("conflicting" if every != sound else "supported" if every else "unsupported")
        if answer.verdict != "unsupported":
            check_proof(answer, record_at)
        if answer.verdict == "supported":
            assert [tuple(row.values()) for row in answer.provenance["solutions"]] == sorted(every)
            is_certain = certain == every and "qualifiers" not in answer.provenance
            assert answer.truth == ("TRUE_CERTAIN" if is_certain else "PLAUSIBLE")
