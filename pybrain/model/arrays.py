"""Any column of a batch as NumPy arrays, and the work that is done on whole columns. See `columns`."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from types import NoneType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pybrain.model.batch import Batch, is_one_text
from pybrain.model.columns import Coded, Integers, cells_in

Numbers: TypeAlias = NDArray[np.int64]

_ROW_BITS = 32


def coded(column: Sequence[Any]) -> Coded:
    """The cells must be hashable. 1, 1.0 and True stay apart."""
    if isinstance(column, Coded):
        return column
    if is_one_text(column):
        return repeated(column[0], len(column))
    cells, codes = _numbered(column)
    if {str, NoneType}.issuperset(map(type, cells)) or len(set(map(type, column)) - {str, NoneType}) == 1:
        return Coded(cells, codes)
    typed, codes = _numbered(list(zip(map(type, column), column, strict=True)))
    return Coded([cell for _, cell in typed], codes)


def _numbered(keys: Sequence[Any]) -> tuple[list[Any], NDArray[np.int32]]:
    index: defaultdict[Any, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(index.__getitem__, keys), np.int32, len(keys))
    return list(index), codes


def repeated(cell: Any, size: int) -> Coded:
    return Coded([cell] * bool(size), np.zeros(size, np.uint8))


def token_batch(tokens: array[int]) -> Batch:
    return Batch(len(tokens), {"kind": repeated("token", len(tokens)), "token": tokens})


def recoded(column: Coded, cells: Sequence[Any]) -> Coded:
    """The column with other cells in place of its own, some of which may be equal."""
    merged = coded(cells)
    return Coded(merged.cells, column.codes if len(merged.cells) == len(cells) else merged.codes[column.codes])


def joined(columns: Sequence[Sequence[Any]]) -> Coded:
    if len(columns) == 1:
        return coded(columns[0])
    merged, start, codes = coded(list(chain.from_iterable(map(cells_in, columns)))), 0, []
    for column in columns:
        own = merged.codes[start : (start := start + len(cells_in(column)))]
        codes.append(own[column.codes] if isinstance(column, Coded) else own)
    return Coded(merged.cells, np.concatenate(codes) if codes else merged.codes)


def in_order(column: Coded) -> Coded:
    """The same column of text, with its cells sorted, so that its codes compare as they do."""
    order = sorted(range(len(column.cells)), key=column.cells.__getitem__)
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return Coded(list(map(column.cells.__getitem__, order)), ranks[column.codes])


def numbers(column: Sequence[int]) -> Numbers:
    if isinstance(column, range):
        return np.arange(column.start, column.stop, column.step, dtype=np.int64)
    if isinstance(column, Coded):
        return numbers(column.cells).take(column.codes)
    return column.values if isinstance(column, Integers) else np.array(column, np.int64)


def concatenated(parts: Sequence[Batch], cells: Sequence[str], integers: Sequence[str]) -> Batch:
    """The parts as one batch, with the columns named in `cells` as `Coded` and those in `integers` as `Integers`."""
    columns: dict[str, Sequence[Any]] = {name: joined([column_of(part, name) for part in parts]) for name in cells}
    for name in integers:
        columns[name] = Integers(np.concatenate([numbers(part.columns[name]) for part in parts]))
    return Batch(sum(part.size for part in parts), columns)


def reordered(batch: Batch, order: Numbers) -> Batch:
    """The same as `select` with every row once, which leaves no cell unused."""
    columns = batch.columns.items()
    return Batch(
        batch.size,
        {
            name: Coded(one.cells, one.codes[order]) if isinstance(one, Coded) else Integers(numbers(one)[order])
            for name, one in columns
        },
    )


def paired(major: Coded, minor: Coded) -> NDArray[Any]:
    """For each row, a number below 2**31 that compares as the pair of its codes does."""
    if len(minor.cells) == 1:
        return major.codes
    pairs = major.codes.astype(np.int64) * len(minor.cells) + minor.codes
    return pairs if len(major.cells) * len(minor.cells) < 1 << 31 else np.unique(pairs, return_inverse=True)[1]


def ticks(batch: Batch) -> Numbers:
    return numbers(batch.ticks())


def column_of(batch: Batch, name: str) -> Sequence[Any]:
    """`Batch.column`, with no list made for one that is left out."""
    return batch.columns[name] if name in batch.columns else repeated(None, batch.size)


def stable_order(keys: NDArray[Any]) -> Numbers:
    """The rows by keys from 0 to 2**31, and then as they are. One sort of packed pairs is much quicker than argsort."""
    packed: Numbers = keys.astype(np.int64) << _ROW_BITS | np.arange(len(keys))
    packed.sort()
    packed &= (1 << _ROW_BITS) - 1
    return packed


def order_within(groups: NDArray[Any], keys: Numbers) -> Numbers:
    """The rows by group, then by key, and then as they are."""
    order = stable_order(groups)
    sorted_groups, sorted_keys = groups[order], keys[order]
    if np.all((sorted_keys[1:] >= sorted_keys[:-1]) | (sorted_groups[1:] != sorted_groups[:-1])):
        return order
    order = keys.argsort(kind="stable")
    return order[stable_order(groups[order])]
