"""The moves between activities, laid out in layers from the start at the top to the end at the bottom."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from textwrap import wrap
from typing import NamedTuple
from unicodedata import east_asian_width

from pybrain.report.cases import BOUNDARY, CaseLog, Move
from pybrain.report.text import NAME, duration, legible

START, END = -2, -3

_MAIN_SHARE = 0.95
_FEW_MOVES, _MAIN_MOVES, _MOST_MOVES = 12, 30, 70
_COLUMNS = 20
_CHARACTER, _LINE = 7.5, 15
"""The width and the height of a character of the style's monospaced type."""
_GAP, _LOOP, _DROP, _MARGIN = 16, 64, 26, 6
_SWEEPS = 12


@dataclass(eq=False)
class Box:
    """An activity, or a point that an arrow passes through. `x` and `y` are its middle."""

    width: float
    height: float = 0
    activity: int | None = None
    lines: list[str] = field(default_factory=list)
    loop: Move | None = None
    x: float = 0
    y: float = 0
    pulls: list[tuple[Box, float]] = field(default_factory=list, repr=False)

    @property
    def right(self) -> float:
        """How far it reaches from its middle."""
        return self.width / 2 + (_LOOP if self.loop else 0)


class Arrow(NamedTuple):
    move: Move
    outline: str
    thickness: float
    label: Box


class ProcessGraph:
    """Activities take the even layers, so that every arrow has a point between them for its label."""

    def __init__(self, log: CaseLog, moves: list[Move]) -> None:
        self.moves = moves
        self.share = sum(move.times for move in moves) / sum(move.times for move in log.moves)
        boxes = {node: _box(node, log) for move in moves for node in _ends(move)}
        for move in moves:
            if move.source == move.target:
                boxes[move.source].loop = move
        downward = _downward([move for move in moves if move.source != move.target])
        depths = _depths(list(boxes), list(downward.values()))
        layers: list[list[Box]] = [[] for _ in range(max(depths.values()) + 1)]
        for node, box in boxes.items():
            layers[depths[node]].append(box)
        chains, labels = {}, {}
        for move, (upper, lower) in downward.items():
            points = [Box(0) for _ in range(depths[upper] + 1, depths[lower])]
            lines = [f"{move.times:,}", *([] if move.wait is None else [duration(move.wait)])]
            labels[move] = points[len(points) // 4 * 2] = Box(_width(lines), _LINE * len(lines), lines=lines)
            for depth, point in enumerate(points, depths[upper] + 1):
                layers[depth].append(point)
            chains[move] = [boxes[upper], *points, boxes[lower]]
            for one, other in pairwise(chains[move]):
                one.pulls.append((other, move.times))
                other.pulls.append((one, move.times))
        self.width, self.height = _arrange(layers)
        self.boxes, self.start = list(boxes.values()), boxes[START]
        self.arrows = [
            Arrow(
                move,
                _outline(chain if downward[move] == _ends(move) else chain[::-1]),
                round(1 + 5 * (move.times / log.moves[0].times) ** 0.5, 1),
                labels[move],
            )
            for move, chain in sorted(chains.items(), key=lambda pair: pair[0].times)
        ]


def process_graphs(log: CaseLog) -> list[ProcessGraph]:
    """One of the main moves and, unless those are all, one of more."""
    counts = list(accumulate(move.times for move in log.moves))
    main = 1 + sum(count < _MAIN_SHARE * counts[-1] for count in counts)
    few, many = (_connected(log.moves, most) for most in (min(max(main, _FEW_MOVES), _MAIN_MOVES), _MOST_MOVES))
    return [ProcessGraph(log, moves) for moves in ([few, many] if len(few) < len(many) else [few])]


def _connected(moves: list[Move], most: int) -> list[Move]:
    """The commonest, and for an activity that they do not lead to or on from, the commonest move that does."""
    chosen = {*moves[:most], *(next(move for move in moves if move[side] == BOUNDARY) for side in (0, 1))}
    drawn = {node for move in chosen for node in _ends(move)}
    between = [move for move in moves if move.source != move.target and drawn.issuperset(_ends(move))]
    for side in (0, 1):
        chosen.update({_ends(move)[side]: move for move in reversed(between)}.values())
    return [move for move in moves if move in chosen]


def _ends(move: Move) -> tuple[int, int]:
    return START if move.source == BOUNDARY else move.source, END if move.target == BOUNDARY else move.target


def _box(node: int, log: CaseLog) -> Box:
    if node < 0:
        return Box(64, 26, node, ["start" if node == START else "end"])
    lines = [*wrap(legible(log.activities[node], NAME), _COLUMNS), f"{log.occurrences[node]:,}"]
    return Box(_width(lines) + 24, _LINE * len(lines) + 12, node, lines)


def _width(lines: list[str]) -> float:
    return _CHARACTER * max(sum(1 + (east_asian_width(letter) in "WF") for letter in line) for line in lines)


def _downward(moves: list[Move]) -> dict[Move, tuple[int, int]]:
    """The upper and the lower end of each, by spreading from the start along the commonest moves first.

    One that would close a circle runs upwards.
    """
    below = defaultdict[int, set[int]](set)
    found, left = {}, list(moves)
    while left:
        move = next((move for move in left if _ends(move)[0] in {START} | below[START]), left[0])
        left.remove(move)
        upper, lower = _ends(move)
        found[move] = upper, lower = (lower, upper) if upper in below[lower] else (upper, lower)
        reached = {lower} | below[lower]
        for node in [upper, *(node for node in below if upper in below[node])]:
            below[node] |= reached
    return found


def _depths(nodes: list[int], edges: list[tuple[int, int]]) -> dict[int, int]:
    above = {node: [upper for upper, lower in edges if lower == node] for node in nodes}
    above[END] = [node for node in nodes if node != END]
    depths: dict[int, int] = {}
    for node in TopologicalSorter(above).static_order():
        depths[node] = 0 if node == START else 2 + max((depths[upper] for upper in above[node]), default=0)
    return depths


def _arrange(layers: list[list[Box]]) -> tuple[float, float]:
    """Draws each box towards those that it is joined to, the more the commoner the move. Gives the size of it all."""
    for sweep in range(_SWEEPS):
        for layer in layers[:: -1 if sweep % 2 else 1]:
            weights = {box: sum(weight for _, weight in box.pulls) or 1 for box in layer}
            for box in layer:
                box.x = sum(other.x * weight for other, weight in box.pulls) / weights[box]
            # Of boxes that want one place, the heaviest takes the middle and the others alternate sides.
            sides = {box: rank * (-1) ** rank for rank, box in enumerate(sorted(layer, key=lambda box: -weights[box]))}
            layer.sort(key=lambda box: (round(box.x), sides[box]))
            _separate(layer, weights)
    every = [box for layer in layers for box in layer]
    left, top = min(box.x - box.width / 2 for box in every) - _MARGIN, float(_MARGIN)
    for layer in layers:
        height = max((box.height for box in layer), default=0)
        for box in layer:
            box.x, box.y = round(box.x - left, 1), top + height / 2
            box.height = box.height if box.activity is not None else height
        top += height + _DROP
    return round(max(box.x + box.right for box in every) + _MARGIN), top - _DROP + _MARGIN


def _separate(layer: list[Box], weights: dict[Box, float]) -> None:
    """Moves the boxes apart in their order, by the least weighted squares: those that collide are pooled."""
    offsets = [0, *accumulate(one.right + _GAP + other.width / 2 for one, other in pairwise(layer))]
    pools: list[tuple[float, float, int]] = []
    for box, offset in zip(layer, offsets, strict=False):
        x, weight, size = box.x - offset, weights[box], 1
        while pools and pools[-1][0] > x:
            other_x, other_weight, other_size = pools.pop()
            x = (x * weight + other_x * other_weight) / (weight + other_weight)
            weight, size = weight + other_weight, size + other_size
        pools.append((x, weight, size))
    for box, offset, x in zip(layer, offsets, (x for x, _, size in pools for _ in range(size)), strict=False):
        box.x = x + offset


def _outline(chain: list[Box]) -> str:
    """It curves only between layers, and so crosses no box. It stops short by the length of its head."""
    sign = 1 if chain[0].y < chain[-1].y else -1
    path: list[str] = []
    for one, other in pairwise(chain):
        x, y = _port(one, other), one.y + sign * one.height / 2
        to_x, to_y = _port(other, one), other.y - sign * (other.height / 2 + 7 * (other is chain[-1]))
        middle = (y + to_y) / 2
        path.append(f"{'L' if path else 'M'}{x:g} {y:g}C{x:g} {middle:g} {to_x:g} {middle:g} {to_x:g} {to_y:g}")
    return "".join(path)


def _port(box: Box, towards: Box) -> float:
    reach = 0 if box.activity is None else box.width / 2 - 10
    return round(min(max(towards.x, box.x - reach), box.x + reach), 1)
