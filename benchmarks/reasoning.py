"""What a question costs as the facts grow, and along a deep chain.

    python benchmarks/reasoning.py [scale] [chains]

Prints Markdown tables. Everything is seeded; times are CPU time.
"""

from __future__ import annotations

import random
import resource
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import networkx as nx
from measuring import chosen, print_table

from pybrain import Brain, Declaration, Fact, Rule

SIZES = (10_000, 1_000_000)
DEPTH = 4
QUESTIONS = 1000
ROUNDS = 5
LINKS = 10_000

Row = Iterable[object]


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def facts(size: int) -> Iterator[Fact]:
    """Each thing has an owner and a chain of kinds. A proof is as long among few facts as among many."""
    for thing in range(size // (DEPTH + 1)):
        yield Fact(f"person {thing}", "OWNS", f"thing {thing}.0")
        for level in range(DEPTH):
            yield Fact(f"thing {thing}.{level}", "IS_A", f"thing {thing}.{level + 1}")


def point_questions(brain: Brain, graph: nx.DiGraph) -> dict[str, Callable[[int], bool]]:
    ask = brain.reasoner.fact_exists
    return {
        "A stored fact": lambda n: ask(f"person {n}", "OWNS", f"thing {n}.0").value is True,
        f"`IS_A` over {DEPTH} links": lambda n: ask(f"thing {n}.0", "IS_A", f"thing {n}.{DEPTH}").value is True,
        "A rule over both": lambda n: ask(f"person {n}", "OWNS_A", f"thing {n}.{DEPTH}").value is True,
        "Who owns it?": lambda n: ask("?who", "OWNS", f"thing {n}.0").value == f"person {n}",
        "Unknown": lambda n: ask(f"thing {n}.0", "IS_A", f"person {n}").truth == "UNKNOWN",
        "networkx `has_path`, no proof": lambda n: nx.has_path(graph, f"thing {n}.0", f"thing {n}.{DEPTH}"),
    }


def ask_each(question: Callable[[int], bool], things: list[int]) -> None:
    if not all(map(question, things)):
        raise AssertionError("a wrong answer")


def scale() -> Iterator[Row]:
    yield "Question", *(f"{size:,} facts" for size in SIZES), "Ratio"
    owns_a = Rule((Fact("?x", "OWNS", "?y"), Fact("?y", "IS_A", "?kind")), Fact("?x", "OWNS_A", "?kind"))
    rng, questions, first, peaks = random.Random(1), [], [], []
    for size in SIZES:
        brain, graph = Brain(), nx.DiGraph()
        brain.extend([owns_a])
        brain.extend(facts(size))
        questions.append(point_questions(brain, graph))
        ours = list(questions[-1].values())[:-1]
        first.append(sum(seconds(partial(ask_each, question, [0])) for question in ours))
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
        graph.add_edges_from((fact.subject, fact.object) for fact in facts(size) if fact.relation == "IS_A")
    for name in questions[0]:
        best = [float("inf")] * len(SIZES)
        for _ in range(ROUNDS):
            for side, size in enumerate(SIZES):
                things = [rng.randrange(size // (DEPTH + 1)) for _ in range(QUESTIONS)]
                best[side] = min(best[side], seconds(partial(ask_each, questions[side][name], things)))
        yield name, *(f"{one / QUESTIONS * 1e6:.0f} µs" for one in best), f"{best[1] / best[0]:.2f}"
    yield "Loading and indexing, once", *(f"{one:.2f} s" for one in first), ""
    yield "Peak memory of the process", *(f"{peak} MB" for peak in peaks), ""


def chains() -> Iterator[Row]:
    def links(relation: str) -> list[Fact]:
        return [Fact(f"n{index}", relation, f"n{index + 1}") for index in range(LINKS)]

    end = f"n{LINKS}"
    order = [Declaration("OVER", "transitive"), Declaration("OVER", "asymmetric")]
    steps = [Rule((Fact("?x", "IS", f"n{index}"),), Fact("?x", "IS", f"n{index + 1}")) for index in range(LINKS)]
    ancestry = [
        Rule((Fact("?x", "PARENT", "?y"),), Fact("?x", "ANCESTOR", "?y")),
        Rule((Fact("?x", "PARENT", "?y"), Fact("?y", "ANCESTOR", "?z")), Fact("?x", "ANCESTOR", "?z")),
    ]
    yield f"A chain of {LINKS:,}", "Truth", "Time"
    for name, records, claim in (
        ("`IS_A` facts", links("IS_A"), ("n0", "IS_A", end)),
        ("The same, with a disjoint kind", [*links("IS_A"), Fact(end, "DISJOINT_WITH", "x")], ("n0", "IS_A", "x")),
        ("Transitive and asymmetric facts", [*links("OVER"), *order], ("n0", "OVER", end)),
        ("Rules", [Fact("x", "IS", "n0"), *steps], ("x", "IS", end)),
        ("Facts under one recursive rule", [*links("PARENT"), *ancestry], ("n0", "ANCESTOR", end)),
    ):
        with Brain() as brain:
            brain.extend(records)
            start = time.process_time()
            answer = brain.reasoner.fact_exists(*claim)
            yield name, f"`{answer.truth}`", f"{time.process_time() - start:.2f} s"


if __name__ == "__main__":
    for benchmark in chosen((scale, chains), __doc__):
        print_table(benchmark())
