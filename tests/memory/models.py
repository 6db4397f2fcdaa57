"""Slow, obvious versions of what the C core does."""

import math
import struct
from collections import Counter, defaultdict

import mmh3

KEEP, DROP, REPLACE, INSERT = 0.5, 2.75, 3.25, 3.75


class Cell:
    def __init__(self, k):
        self.k, self.counts = k, {}

    def update(self, token, weight=1):
        if token not in self.counts and len(self.counts) == self.k:
            self.counts[token] = self.counts.pop(self.top_k()[-1][0])
        self.counts[token] = self.counts.get(token, 0) + weight

    def top_k(self):
        return sorted(self.counts.items(), key=lambda item: (-item[1], item[0]))


class Index:
    def __init__(self, most):
        self.most, self.pruned, self.seen = most, 0, defaultdict(dict)

    def update(self, token, x, y, step):
        count, _ = self.seen[token].get(x << 16 | y, (0, 0))
        self.seen[token][x << 16 | y] = count + 1, step
        if len(self.seen[token]) > self.most:
            del self.seen[token][self.candidates(token)[-1][0]]
            self.pruned += 1

    def candidates(self, token):
        rows = [(key, count, step) for key, (count, step) in self.seen[token].items()]
        return sorted(rows, key=lambda row: (-row[1], -row[2], row[0]))


def displacement(tokens, seed=0, context_length=2, max_step=3):
    def murmur(value, seed):
        return mmh3.hash(struct.pack("<I", value), seed, signed=False)

    context = seed
    for token in tokens[-context_length:]:
        context = murmur(token, context)
    mixed = murmur(context, seed)
    return mixed % (2 * max_step + 1) - max_step, (mixed >> 16) % (2 * max_step + 1) - max_step


def path(tokens, width, height, **encoder):
    """The cell of each token, and then of the next."""
    cells = [(0, 0)]
    for end in range(1, len(tokens) + 1):
        (x, y), (dx, dy) = cells[-1], displacement(tokens[:end], **encoder)
        cells.append(((x + dx) % width, (y + dy) % height))
    return cells


def occurrences(log, window):
    return [end for end in range(len(window), len(log) + 1) if log[end - len(window) : end] == window]


def alignment_scores(log, window):
    """For each end step, the score of the best alignment of the whole window that ends there. No band, no index."""
    counts = Counter(log)
    rewards = [math.log2(len(log) / counts[token] if counts[token] else len(counts)) - KEEP for token in window]
    row = [0.0] * (len(log) + 1)
    for token, reward in zip(window, rewards, strict=True):
        above, row = row, [row[0] - INSERT]
        for j, logged in enumerate(log, 1):
            paired = above[j - 1] + (reward if logged == token else -REPLACE)
            row.append(max(paired, above[j] - INSERT, row[-1] - DROP))
    worst = -REPLACE * len(window)
    return [(evidence - worst) / (sum(rewards) - worst) for evidence in row]


def followers(log, context):
    return [log[end] for end in range(len(context), len(log)) if log[end - len(context) : end] == context]


def prediction(log, window):
    blend = {}
    for length in (1, 2, 3, 4, 6, 12):
        counts = Counter(followers(log, window[-length:])[-256:])
        if length <= len(window) and counts:
            doubt = 3 * len(counts) if blend else 0
            blend = {t: (counts[t] + doubt * blend.get(t, 0)) / (counts.total() + doubt) for t in {*blend, *counts}}
    return blend


def surprise(past, token):
    probability = 1 / (len(set(past)) + 1)
    for length in range(min(len(past), 4) + 1):
        if counts := Counter(followers(past, past[len(past) - length :])):
            probability = (counts[token] + len(counts) * probability) / (counts.total() + len(counts))
    return -math.log2(probability)
