"""Fits the weights of the search, and measures them on chats that were left out of the fit.

    python benchmarks/recall.py CHATS.jsonl.gz [--embedder NAME]

Each line of the file is a chat: its `lines`, each with a `speaker`, a `text` and a `time`, and its `questions`, with
the `question`, its `answer`, its `kind`, and as `evidence` the positions, from 0, of the lines that answer it.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybrain import Brain, Line
from pybrain.search.searcher import Searcher
from pybrain.search.weights import Weights
from pybrain.search.words import search_words

Chat = dict[str, Any]
Floats = NDArray[np.float64]

RIDGE = 5
FIRST = 10


class Asked(NamedTuple):
    """One question. `signals` has a row for each line that is found, and `shares` its part of the evidence."""

    chat: int
    is_split: bool
    kind: str
    signals: Floats
    shares: Floats


def in_short_messages(chat: Chat) -> Chat:
    """Each sentence as a message, as people type. Of a cited line, the one with most of the answer's words is cited."""
    sentences = [re.split(r"(?<=[.!?]) +", line["text"]) for line in chat["lines"]]
    starts = np.cumsum([0, *map(len, sentences)])

    def words(text: str) -> set[object]:
        return {word for word in search_words(text) if not word.is_common}

    def cited(question: Chat, index: int) -> int:
        answer, asked = words(str(question["answer"])), words(question["question"]) - words(speakers)
        fits = [(2 * len(own & answer) + len(own & asked), len(own)) for own in map(words, sentences[index])]
        return int(starts[index]) + fits.index(max(fits))

    speakers = " ".join({line["speaker"] for line in chat["lines"]})
    lines = [line | {"text": text} for line, texts in zip(chat["lines"], sentences, strict=True) for text in texts]
    questions = [one | {"evidence": [cited(one, index) for index in one["evidence"]]} for one in chat["questions"]]
    return {"lines": lines, "questions": questions}


def measured(chat: Chat, embedder: str | None) -> Iterator[tuple[str, Floats, Floats]]:
    brain = Brain(embedder=embedder)
    brain.extend(Line(one["speaker"], one["text"], time=datetime.fromisoformat(one["time"])) for one in chat["lines"])
    views = brain._views

    def signals(searcher: Searcher) -> tuple[NDArray[np.int64], Floats]:
        """A score is a weighted sum, so a weight of 1 among zeros gives its signal."""
        ranking = searcher.ranking(views.ledger.context())
        scored = [ranking.scores(part, Weights(**{name: 1})) for part in ranking.parts for name in Weights._fields]
        rows = scored[0][0] if scored else np.zeros(0, np.int64)
        return rows, np.array([scores for _, scores in scored]).reshape(len(Weights._fields), len(rows)).T

    for question in (one for one in chat["questions"] if one["answer"]):
        rows, found = views.search.run(question["question"], signals)
        yield question["kind"], found, np.isin(rows, question["evidence"]) / len(set(question["evidence"]))


def fit(questions: Sequence[Asked], used: Floats, start: Floats | None = None) -> Floats:
    """The weights under which a softmax over a question's lines best picks those cited, by Newton's method."""
    questions = [one for one in questions if one.shares.any()]
    signals = np.concatenate([one.signals for one in questions]) * used
    shares = np.concatenate([one.shares / one.shares.sum() for one in questions])
    sizes = [len(one.shares) for one in questions]
    starts, ridge = np.cumsum([0, *sizes[:-1]]), RIDGE * (signals.var(axis=0) + 1e-6)
    weights = np.zeros(len(used)) if start is None else start * used
    while True:
        scores = signals @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        chances = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        means = np.add.reduceat(weighted := signals * chances[:, None], starts)
        curvature = signals.T @ weighted - means.T @ means + np.diag(ridge)
        step = np.linalg.solve(curvature, signals.T @ (chances - shares) + ridge * weights)
        weights -= step / max(1, size := np.abs(step * np.sqrt(ridge)).max())
        if size < 0.02:
            return weights


def held_out(questions: Sequence[Asked], used: Floats, start: Floats) -> list[float]:
    """The recall of each question, under weights that were fitted on the other chats."""
    chats = {one.chat for one in questions}
    weights = {chat: fit([one for one in questions if one.chat != chat], used, start) for chat in chats}
    return [one.shares[np.argsort(one.signals @ weights[one.chat], kind="stable")[-FIRST:]].sum() for one in questions]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("chats")
    parser.add_argument("--embedder")
    arguments = parser.parse_args()
    with gzip.open(arguments.chats) as file:
        chats = list(map(json.loads, file))
    questions = [
        Asked(number, is_split, *one)
        for number, chat in enumerate(chats)
        for is_split in (False, True)
        for one in measured(in_short_messages(chat) if is_split else chat, arguments.embedder)
    ]
    used = np.array([arguments.embedder is not None or "meaning" not in name for name in Weights._fields], float)
    weights = fit(questions, used)

    def means(recalls: list[float], kind: str | None = None) -> Floats:
        chosen = [(one, recall) for one, recall in zip(questions, recalls, strict=True) if kind in (None, one.kind)]
        return np.array([fmean(recall for one, recall in chosen if one.is_split == split) for split in (False, True)])

    print(f"Recall at {FIRST} on the chat left out: as it is, and in short messages")
    recalls = held_out(questions, used, weights)
    for kind in (None, *sorted({one.kind for one in questions})):
        print("{:16} {:6.3f} {:6.3f}".format(kind or "all", *means(recalls, kind)), flush=True)
    print("{:16} {:6.3f} {:6.3f}".format("own words alone", *means(held_out(questions, np.eye(len(used))[0], weights))))
    print("\nEach signal's weight, and the recall that is lost without it")
    for index in np.flatnonzero(used):
        lost = means(recalls) - means(held_out(questions, used * (np.arange(len(used)) != index), weights))
        print("{:16} {:6.2f} {:+7.3f} {:+7.3f}".format(Weights._fields[index], weights[index], *lost), flush=True)


if __name__ == "__main__":
    main()
