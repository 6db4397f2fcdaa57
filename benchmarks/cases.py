"""Cases, on one thread. With no argument, a million events in 50,000 cases beside peers, which must agree.

python benchmarks/cases.py [LOG...]

With logs, such as XES files, it compares methods on them: it learns from the older two thirds of the cases. A CSV file
has a session in each row, as `events` with spaces between them, and the `part` "abnormal" if it is so.
"""

from __future__ import annotations

import csv
import gc
import gzip
import random
import sys
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import accumulate, count
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from measuring import duration, print_table

from pybrain import Brain, Event, GridMap, LocationIndex
from pybrain.memory import CaseMap, DisplacementEncoder, Localizer, unpack_location

CASES = 50_000
RUN = ["review", "ask", "answer"]
WINDOW = 4
SIDE = 65_536

Run = tuple[int, ...]


def loan(rng: random.Random) -> Iterator[str]:
    """A process with choices, loops and steps in any order. A run has about 20 activities."""
    yield from ("submit", "register")
    yield from rng.sample(["check identity", "check credit", "check income"], 3)
    for _ in range(rng.choice([1, 1, 2, 2, 3, 5])):
        yield from ("review", "ask", "answer") if rng.random() < 0.7 else ("review", "call")
        yield from rng.sample(["note", "escalate"], rng.choice([0, 0, 0, 1, 2]))
    if rng.random() < 0.2:
        yield from ("decline", "notify", "archive")
        return
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        yield from ("draft", "send", *["remind"] * rng.choice([0, 0, 1, 2]))
    yield from ("sign", "verify", "approve", "pay", "archive") if rng.random() < 0.8 else ("cancel", "archive")


def loans() -> Any:
    """In time order, with some hundreds of cases open at once."""
    import pyarrow as pa

    rng = random.Random(0)
    rows = sorted(
        (second, f"L{case}", action)
        for case in range(CASES)
        for run in [list(loan(rng))]
        for second, action in zip(
            accumulate((rng.randrange(1, 3600) for _ in run), initial=60 * case), run, strict=False
        )
    )
    seconds, subjects, actions = zip(*rows, strict=True)
    return pa.table({"subject": subjects, "action": actions, "time": pa.array(seconds, pa.timestamp("s", "UTC"))})


def cpu(work: Callable[[Any], Any], prepare: Callable[[], Any] = lambda: None) -> tuple[float, Any]:
    """The least processor time of some rounds, each on what `prepare` gives, and the result."""
    times = []
    for _ in range(3):
        gc.collect()
        given, start = prepare(), time.process_time()
        result = work(given)
        times.append(time.process_time() - start)
    return min(times), result


def speed() -> Iterator[tuple[object, ...]]:
    import duckdb

    gc.disable()  # It would slow only the peers in Python.
    table, database = loans(), duckdb.connect(config={"threads": 1})
    database.register("given", table)
    database.execute("CREATE TABLE log AS SELECT * FROM given")
    subjects, actions = table["subject"].to_pylist(), table["action"].to_pylist()

    def windowed(_: None) -> list[tuple[str]]:
        query = """SELECT DISTINCT subject FROM log WINDOW run AS (PARTITION BY subject ORDER BY time)
            QUALIFY action = ? AND lead(action) OVER run = ? AND lead(action, 2) OVER run = ?"""
        return database.execute(query, RUN).fetchall()

    def listed(_: None) -> Any:
        query = "SELECT subject, list(action ORDER BY time) FROM read_parquet(?) GROUP BY subject"
        return database.sql(query, params=[str(parquet)]).to_arrow_table()

    def grouped(_: None) -> dict[str, list[str]]:
        runs = defaultdict(list)
        for subject, action in zip(subjects, actions, strict=True):
            runs[subject].append(action)
        return runs

    def sharing(tally: Callable[[list[str]], Hashable]) -> dict[str, int]:
        tallies = {name: tally(run) for name, run in runs.items()}
        seen = Counter(tallies.values())
        return {name: seen[one] - 1 for name, one in tallies.items()}

    def row(work: str, ours: float, peer: str, theirs: float) -> tuple[object, ...]:
        return work, duration(ours), peer, duration(theirs), f"{theirs / ours:.3g}"

    with TemporaryDirectory() as folder, Brain(path := Path(folder, "loans.brain")) as brain:
        brain.extend(table)
        cases, names = brain.cases(), map("new {}".format, count())
        print(f"{len(brain):,} events, {len(cases):,} cases, {len(cases.variants()):,} variants\n")
        yield "Work", "pybrain's time", "Peer", "The peer's", "Ratio"

        database.table("log").write_parquet(str(parquet := Path(folder, "loans.parquet")))
        (theirs, lists), runs = cpu(listed), grouped(None)
        assert runs == dict(zip(*lists.to_pydict().values(), strict=True))
        assert all(cases.run(name) == runs[name] for name in list(runs)[::100])
        yield row(
            "Build the view from the file",
            cpu(Brain.cases, lambda: Brain(path))[0],
            "DuckDB lists from Parquet",
            theirs,
        )

        (ours, found), (theirs, expected) = cpu(lambda _: cases.through(RUN)), cpu(windowed)
        assert set(found) == {name for (name,) in expected}
        yield row("`through`", ours, "A DuckDB window query", theirs)

        def write() -> None:
            brain.append(Event(next(names), "submit", time=table["time"][-1].as_py()))

        yield row("`through` after a write", cpu(lambda _: cases.through(RUN), write)[0], "The same", theirs)

        theirs, others = cpu(lambda _: sharing(lambda run: frozenset(Counter(run).items())))
        ours, scores = cpu(lambda _: cases.scores(), lambda: (write(), len(cases)))
        assert scores.keys() >= others.keys()
        yield row("Lay out the map and judge every case", ours, "Count vectors from lists in memory", theirs)
        sorting, _ = cpu(lambda _: sharing(lambda run: tuple(sorted(run))))
        yield row("The same", ours, "Sorted runs in place of the vectors", sorting)
        known = CaseMap([np.unique(actions[:1000]).searchsorted(run) for run in runs.values()])
        yield row("Judge every case on a map", cpu(lambda _: known.supports())[0], "Count vectors", theirs)
        for work, ask in {"predict": cases.predict, "judge": cases.judge, "similar": cases.similar}.items():
            yield f"`{work}`", duration(cpu(ask, lambda: ["submit", "register", "review"])[0]), "", "", ""


def path_of(run: Sequence[int]) -> Any:
    """The cell before each activity, and the one after the last, as rows of x and y."""
    encoder = DisplacementEncoder(context_length=1, max_step=32_767)
    return np.cumsum([(0, 0), *(encoder.encode([token]) for token in run)], axis=0) % SIDE


def placing(known: list[Run], unseen: list[Run]) -> Iterator[tuple[str, float]]:
    """Windows from the middle of unseen cases: is the cell after each found, and the activity that comes next?"""
    grid, index, steps = GridMap(SIDE, SIDE), LocationIndex(), count(1)
    after: dict[Run, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for run in known:
        cells = path_of(run).tolist()
        for position, token in enumerate(run):
            grid.update(*cells[position], token)
            if position:
                index.update(token, *cells[position], next(steps))
            if position >= WINDOW:
                after[run[position + 1 - WINDOW : position + 1]][tuple(cells[position + 1])] += 1

    def voted(window: Run) -> tuple[int, ...]:
        """As a column does it, with ties going to the commonest cell."""
        path, votes, weights = path_of(window), Counter[tuple[int, ...]](), Counter[tuple[int, ...]]()
        for token, (dx, dy) in zip(window, (path[-1] - path).tolist(), strict=False):
            for candidate in index.candidates(token):
                x, y = unpack_location(candidate.loc_key)
                votes[end := ((x + dx) % SIDE, (y + dy) % SIDE)] += 1
                weights[end] += candidate.count
        return max(votes, key=lambda end: (votes[end], weights[end]), default=(0, 0))

    rng, cases = random.Random(0), CaseMap(known)
    cuts = [(run, rng.randrange(WINDOW + 1, len(run))) for run in unseen if len(run) > WINDOW + 1]
    trials = [(run[end - WINDOW : end], tuple(path_of(run[:end])[-1].tolist()), run[end]) for run, end in cuts]
    placed = {window: voted(window) for window in {window for window, _, _ in trials}}
    yield "Cell, by the index", fmean(placed[window] == cell for window, cell, _ in trials)
    yield "Cell, by exact search", fmean([cell] == [*dict(after[w].most_common(1))] for w, cell, _ in trials)
    yield (
        "Next, from that cell",
        fmean([then] == [h.token for h in grid.top_k(*placed[w])[:1]] for w, _, then in trials),
    )
    yield "Next, by `predict`", fmean([then] == [g.symbol for g in cases.predict(w)[:1]] for w, _, then in trials)


def likeness(known: list[Run], _: list[Run]) -> Iterator[tuple[str, float]]:
    """Known runs with one activity dropped and one replaced: does `localize` find a case as near as their own?"""
    rng, cases, localizer = random.Random(0), CaseMap(known), Localizer()
    localizer.extend([token for run in known for token in (*run, 0)])
    lengths, localized = np.array(list(map(len, known))), []
    for number in rng.choices(np.flatnonzero(lengths > 3).tolist(), k=300):
        damaged = list(known[number])
        del damaged[rng.randrange(len(damaged))]
        damaged[rng.randrange(len(damaged))] = rng.choice(rng.choice(known))
        scores = cases.compare(damaged) / (lengths + len(damaged))
        found = [(lengths + 1).cumsum().searchsorted(match.end) for match in localizer.localize(damaged, 1)]
        localized.append(any(scores[case] >= scores[number] for case in found))
    yield "Similar, by `localize`", fmean(localized)


def methods(path: str) -> dict[str, object]:
    with Brain() as brain:
        brain.ingest(path)
        cases, tokens = brain.cases(), defaultdict[object, int](count(1).__next__)
        runs = [tuple(tokens[activity] for activity in cases.run(name)) for name in cases.scores()]
    known, unseen = runs[: len(runs) * 2 // 3], runs[len(runs) * 2 // 3 :]
    shares = {name: f"{share:.1%}" for method in (placing, likeness) for name, share in method(known, unseen)}
    return {"Log": Path(path).name, **shares}


def precision(path: str) -> dict[str, object]:
    """The sessions are mixed, and the labels are used only to score as many as are abnormal."""
    with (gzip.open if path.endswith(".gz") else open)(path, "rt") as file:
        rows = list(csv.DictReader(file))
    random.Random(0).shuffle(rows)
    runs = {str(number): row["events"].split() for number, row in enumerate(rows)}
    abnormal = {name for name, row in zip(runs, rows, strict=True) if row["part"] == "abnormal"}
    with Brain() as brain:
        brain.extend(Event(name, f"E{event}") for name, run in runs.items() for event in run)
        ranked = [found.name for found in brain.cases().unusual(len(abnormal))]
    tallies = Counter(tuple(sorted(run)) for run in runs.values())
    rarest = sorted(runs, key=lambda name: tallies[tuple(sorted(runs[name]))])[: len(abnormal)]
    ours, theirs = (f"{len(abnormal.intersection(names)) / len(abnormal):.1%}" for names in (ranked, rarest))
    return {"Log": Path(path).name, "First": len(abnormal), "Abnormal, by `unusual`": ours, "By rarest tally": theirs}


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "the actions are activities")
    for log in sys.argv[1:]:
        result = precision(log) if ".csv" in Path(log).suffixes else methods(log)
        print_table([result, result.values()])
    if not sys.argv[1:]:
        print_table(speed())
