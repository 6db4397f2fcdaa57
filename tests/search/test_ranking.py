"""The index and its arithmetic, against a scan that scores one record at a time."""

import math
import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from pybrain import Brain, Event, Fact, Line, Rule, StoreError, check
from pybrain.core.context import tick_of
from pybrain.core.moment import Moment, moment_of
from pybrain.search import ranking, shard
from pybrain.search.weights import BY_WORDS
from pybrain.store import postings

WORDS = ["owl", "fox", "elk", "yak", "emu", "cod", "ant"]
START = datetime(2020, 1, 1, tzinfo=UTC)


def random_line(rng):
    text = " ".join(rng.choices(WORDS, range(1, 8), k=rng.choice((1, 3, 25)))) + rng.choice(("", "", "?"))
    return Line(rng.choice(("Ann", "Ann", "Bob")), text, time=START + timedelta(hours=rng.randrange(120)))


def placed(entries):
    """For each step, its conversation, its sitting and its turn there."""
    places, before, conversation = {}, None, 0
    for entry in sorted(entries, key=lambda entry: (entry.source, entry.record.time, entry.step)):
        line = entry.record
        if not before or before.source != entry.source or line.time - before.record.time >= timedelta(hours=6):
            conversation, turn, said, piece = conversation + 1, 0, 0, 0
        elif line.speaker != before.record.speaker:
            turn, said, piece = turn + 1, 0, 0
        elif said // 60 != piece:
            turn, piece = turn + 1, said // 60
        places[entry.step] = conversation, turn // shard._SITTING_TURNS, turn
        before, said = entry, said + len(line.text.split())
    return places


def scanned(entries, live, words, speaker):
    """The score of each line that a question with these words finds."""
    places, weights = placed(entries), BY_WORDS
    said = {entry.step: entry.record.text.rstrip("?").split() for entry in entries}
    asks = {entry.step for entry in entries if entry.record.text.endswith("?")}

    def rarity(found, among):
        return math.log(1 + (among - found + 0.5) / (found + 0.5))

    def share(word, steps, usual):
        uses, length = sum(said[step].count(word) for step in steps if step in live), sum(len(said[s]) for s in steps)
        return uses / (uses + 1.2 * (0.5 + 0.5 * length / usual)) if uses else 0

    having = {word: steps for word in words if (steps := [step for step in said if word in said[step]])}
    rarities = {word: rarity(len(steps), 500) for word, steps in having.items()}
    scale, sittings, scores = sum(rarities.values()) ** -0.5, {place[:2] for place in places.values()}, {}
    for entry in (entry for entry in entries if entry.step in live):
        conversation, sitting, turn = places[step := entry.step]
        turns = {
            n: [one for one, (c, _, t) in places.items() if (c, t) == (conversation, turn + n)] for n in range(-2, 3)
        }
        score, is_found = weights.speaker * (entry.record.speaker == speaker), entry.record.speaker == speaker
        for word, steps in having.items():
            has = {offset: share(word, turns[offset], 20) for offset in turns}
            is_asked = any(one in asks and one in live and word in said[one] for one in turns[-1])
            signals = weights.own * share(word, [step], 20) + weights.earlier * has[-2]
            signals += weights.question * is_asked + weights.around * any(has.values())
            in_sitting = share(word, [one for one in places if places[one][:2] == (conversation, sitting)], 500)
            spread = rarity(len({places[one][:2] for one in steps}), len(sittings))
            score += scale * (rarities[word] * signals + weights.sitting * spread * in_sitting)
            is_found |= any(has.values())
        fullness = math.log((min(len(said[step]), 60) + 1) / 21)
        if is_found:
            scores[step] = score + weights.length * (max(fullness, 0) if set(words) & set(said[step]) else fullness)
    return scores


@pytest.mark.parametrize("seed", range(12))
def test_the_order_is_that_of_a_scan_however_the_lines_were_written(path, seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(shard, "_SITTING_TURNS", rng.choice((3, 48)))
    monkeypatch.setattr(postings, "_BUCKET_BYTES", rng.choice((10, 3000)))
    monkeypatch.setattr(ranking, "_SAMPLE", slice(None, None, 1 + seed % 4))
    with Brain(path) as brain, Brain(path) as other:
        steps, live = (
            [*brain.extend([Line("Ann", " ".join(WORDS), time=START), Line("Bob", "ant", time=START)])],
            {1, 2},
        )
        for _ in range(12):
            lines = [random_line(rng) for _ in range(rng.choice((1, 1, 9)))]
            steps += (added := rng.choice((brain, other)).extend(lines, source=rng.choice("ab")))
            live.update(added)
            if rng.random() < 0.3:
                other.retract(step := rng.choice(sorted(live)))
                live.remove(step)
            words, speaker = rng.sample(WORDS, rng.randint(1, 3)), rng.choice(("Ann", "Bob", ""))
            expected = scanned(brain.log.get_many(steps), live, words, speaker)
            limit = rng.choice((1, 5, 999))
            found = [expected.pop(one.step) for one in brain.search(f"{speaker} {' '.join(words)}?", limit)]
            assert found == pytest.approx(sorted([*found, *expected.values()], reverse=True)[:limit], abs=1e-4)
    assert check(path).faults == ()


@pytest.mark.parametrize("seed", range(6))
def test_many_records_count_as_each_does_alone(seed):
    rng, brain = random.Random(seed), Brain(clock=lambda: START)
    for _ in range(60):
        time = rng.choice((None, START + timedelta(hours=rng.randint(-20, 20))))
        time = time and time.replace(tzinfo=rng.choice((UTC, None)))
        rule = Rule((Fact("?x", "IS_A", "owl"),), Fact("?x", "IS_A", "bird"))
        step = brain.append(rng.choice((rule, Line("Ann", "owl", time=time), Line("Bob", "elk", time=time))))
        if rng.random() < 0.3 and brain.log.get(step).record != rule:
            brain.retract(step)
    log, steps = brain.log, np.arange(1, len(brain) + 1)
    ticks = np.array([tick_of(*log.locate(step)) for step in steps.tolist()])
    is_local = np.array([page.is_local(row) for page, row in map(log.locate, steps.tolist())])
    moments = [moment_of(log, at) for at in (None, 30, START, START - timedelta(hours=5))]
    for moment in (*moments, Moment(log.last, (int(ticks[20]), 21))):
        context = brain._views.ledger.context(moment)
        assert context.counts_each(steps, ticks, is_local).tolist() == list(map(context.counts, steps.tolist()))


def test_records_are_found_in_every_shard_and_only_those_with_a_word_are_read(path):
    with Brain(path) as brain:
        for word in ("owl", "owl", "fox"):
            brain.extend([Line("Ann", word), Event("Bob", "sees", word)])
            brain.extend(np.zeros(postings.SHARD - 2, np.uint32))
        found = [one.step for one in brain.search("owl")]
        assert sorted(found) == [1, 2, postings.SHARD + 1, postings.SHARD + 2]
        assert found.index(postings.SHARD + 1) < found.index(1)
    with Brain(path) as brain:
        brain.search("fox")
        shards = [one for index in brain._views.search._indexes for one in index.shards()]
        assert ["rows" in vars(one) for one in shards] == [False, False, True] * 2
    assert check(path).faults == ()


def test_single_writes_leave_few_segments(path):
    with Brain(path) as brain:
        for number in range(200):
            brain.append(Line("Ann", f"owl {number}"))
        (only,) = brain.in_snapshot(lambda: list(brain._views.search._indexes[0].shards()))
        assert len(only.segments) <= 8
        assert len(brain.search("owl", 999)) == 200


@pytest.mark.parametrize(
    "damage", ["DELETE FROM text_prose WHERE id > 0", "UPDATE text_prose SET data = data || 'x' WHERE id > 0"]
)
def test_a_search_of_a_damaged_index_says_so_and_does_not_miss(path, damage):
    with Brain(path) as brain:
        brain.append(Line("Ann", "owl"))
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(damage)
    with Brain(path) as brain, pytest.raises(StoreError, match="damaged"):
        brain.search("owl")
    assert check(path, repair=True).repaired
    with Brain(path) as brain:
        assert len(brain.search("owl")) == 1


def test_a_search_of_dialogue_alone_writes_nothing(path):
    with Brain(path) as brain, closing(sqlite3.connect(path)) as watcher:
        brain.append(Line("Ann", "owl"))
        before = watcher.execute("PRAGMA data_version").fetchone()
        assert len(brain.search("owl")) == 1
        assert watcher.execute("PRAGMA data_version").fetchone() == before
