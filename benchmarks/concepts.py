"""What learning costs, and how often each geometric mode is right.

    python benchmarks/concepts.py [learning] [growth] [accuracy] [modes]

Prints Markdown tables. Everything is seeded; times are CPU time. The peer is scikit-learn's exact 1-NN under L1.
"""

from __future__ import annotations

import random
import resource
import time
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from measuring import chosen, print_table
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from pybrain import Brain, Fact
from pybrain.reason import TemporalMemory

ROWS, ASKED = 20_000, 500
NAMES = [f"symbol {number}" for number in range(1000)]

Row = Iterable[object]


def mappings(matrix: Any) -> list[dict[str, float]]:
    return [{f"f{index}": value for index, value in enumerate(row)} for row in matrix.tolist()]


def nearest_neighbour(matrix: Any, labels: Any) -> Any:
    return make_pipeline(MinMaxScaler(), KNeighborsClassifier(1, p=1, algorithm="brute")).fit(matrix, labels)


def learning() -> Iterator[Row]:
    yield (
        f"{ROWS:,} rows",
        "Learning",
        "Diamonds",
        "Classifying a row",
        "1-NN, a row",
        "Right",
        "1-NN right",
        "Peak memory",
    )
    for features, classes, noise in ((16, 10, 0.0), (64, 2, 0.0), (16, 2, 1.0)):
        matrix, labels = datasets.make_classification(
            ROWS + ASKED, features, n_informative=12, n_classes=classes, flip_y=noise, class_sep=2, random_state=1
        )
        brain, rows, start = Brain(), mappings(matrix), time.process_time()
        steps = brain.concepts.learn(rows[:ROWS], labels[:ROWS]).steps
        learned = time.process_time()
        ours = [brain.reasoner.classify(brain.concepts.encode(row)).value for row in rows[ROWS:]]
        classified, peer = time.process_time(), nearest_neighbour(matrix[:ROWS], labels[:ROWS])
        fitted = time.process_time()
        theirs = [peer.predict(row[None])[0] for row in matrix[ROWS:]]
        yield (
            f"{features} features, {classes} {'random labels' if noise else 'concepts'}",
            f"{learned - start:.1f} s",
            f"{sum(len(entry.record.diamonds) for entry in brain.log.get_many(steps[1:])):,}",
            f"{(classified - learned) / ASKED * 1e3:.2f} ms",
            f"{(time.process_time() - fitted) / ASKED * 1e3:.2f} ms",
            f"{np.mean(np.array(ours) == labels[ROWS:].astype(str)):.1%}",
            f"{np.mean(theirs == labels[ROWS:]):.1%}",
            f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB",
        )


def growth() -> Iterator[Row]:
    yield "Rows of 16 features, in 10 concepts", "Learning", "A row", "Right", "1-NN right", "Wrong and certain"
    for count in (10_000, 40_000, 160_000):
        matrix, labels = datasets.make_classification(
            count + 2 * ASKED, 16, n_informative=12, n_classes=10, flip_y=0, class_sep=2, random_state=1
        )
        brain, rows, start = Brain(), mappings(matrix), time.process_time()
        brain.concepts.learn(rows[:count], labels[:count])
        seconds = time.process_time() - start
        answers = [brain.reasoner.classify(brain.concepts.encode(row)) for row in rows[count:]]
        right = np.array([answer.value for answer in answers]) == labels[count:].astype(str)
        theirs = nearest_neighbour(matrix[:count], labels[:count]).predict(matrix[count:])
        shares = right, theirs == labels[count:], ~right & [answer.truth == "TRUE_CERTAIN" for answer in answers]
        times = f"{seconds:.1f} s", f"{seconds / count * 1e6:.0f} µs"
        yield f"{count:,}", *times, *(f"{np.mean(share):.1%}" for share in shares)


def accuracy() -> Iterator[Row]:
    yield "Table, 30% held out", "Right", "1-NN right", "Members called `FALSE`", "Others called `TRUE_CERTAIN`"
    for name in ("iris", "wine", "breast_cancer", "digits"):
        matrix, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
        taught, held, told, truths = train_test_split(matrix, labels.astype(str), test_size=0.3, random_state=1)
        brain = Brain()
        brain.concepts.learn(mappings(taught), told)
        vectors, concepts = list(map(brain.concepts.encode, mappings(held))), brain.concepts.names()
        bands = np.array([[brain.reasoner.answer(vector, one).truth for one in concepts] for vector in vectors])
        own = truths[:, None] == np.array(concepts)
        shares = (
            np.array([brain.reasoner.classify(vector).value for vector in vectors]) == truths,
            nearest_neighbour(taught, told).predict(held) == truths,
            bands[own] == "FALSE",
            bands[~own] == "TRUE_CERTAIN",
        )
        yield name, *(f"{np.mean(share):.1%}" for share in shares)


def modes() -> Iterator[Row]:
    yield "Among 1,000 symbols, in 1,024 dimensions", "Right", "Wrong", "No answer"
    rng = random.Random(1)
    for count in (20, 32, 64):
        brain, relations = Brain(), [f"R{number}" for number in range(count)]
        truth = [{relation: rng.choice(NAMES) for relation in relations} for _ in range(200)]
        brain.extend(Fact(f"subject {at}", *pair) for at, facts in enumerate(truth) for pair in facts.items())
        brain.extend(Fact(f"owner of {name}", one, name) for name in NAMES for one in (*relations[:3], "ABSENT"))
        for name in NAMES:
            brain.concepts.set_priority(name, rng.random())
        profiles = [(brain.reasoner.profile(f"subject {at}"), facts) for at, facts in enumerate(truth)]
        for title, asked in ((f"{count} facts a subject", relations[:3]), ("an absent relation", ["ABSENT"])):
            found = [
                (brain.reasoner.abductive(one, each).value, facts.get(each))
                for one, facts in profiles
                for each in asked
            ]
            yield tally(f"Abduction, {title}", found)

    brain, cells, found = Brain(), list(np.ndindex(10, 10, 10)), []
    brain.extend(Fact(str(cell), f"R{axis}", f"v{axis}.{cell[axis]}") for cell in cells for axis in range(3))
    for _ in range(1000):
        axis, (start, end) = rng.randrange(3), rng.sample(range(10), 2)
        one, other = rng.sample([cell for cell in cells if cell[axis] == start], 2)
        moved = [str((*cell[:axis], end, *cell[axis + 1 :])) for cell in (one, other)]
        found.append((brain.reasoner.analogical(str(one), moved[0], str(other)).value, moved[1]))
    yield tally("Analogy", found)

    memory, recalled = TemporalMemory(NAMES), {steps: [] for steps in (0, 8, 12, 16, 24)}
    for _ in range(200):
        memory.extend(history := rng.choices(NAMES, k=400))
        for steps, pairs in recalled.items():
            pairs.append((brain.reasoner.temporal_recall(memory, steps).value, history[-1 - steps]))
    yield from (tally(f"Recall, {steps} steps back", pairs) for steps, pairs in recalled.items())


def tally(title: str, pairs: list[tuple[object, object]]) -> Row:
    kinds = ["none" if found is None else "right" if found == truth else "wrong" for found, truth in pairs]
    return title, *(f"{kinds.count(kind) / len(kinds):.1%}" for kind in ("right", "wrong", "none"))


if __name__ == "__main__":
    for benchmark in chosen([learning, growth, accuracy, modes], __doc__):
        print_table(benchmark())
