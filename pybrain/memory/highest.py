"""The few highest of many scores, without sorting them all."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray


def highest(scores: NDArray[Any], count: int) -> list[int]:
    """Their indexes: the highest first, and of equal ones the earliest. `count` is at most the number of scores."""
    if not count:
        return []
    indexes = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    ranked: list[int] = indexes[np.argsort(-scores[indexes], kind="stable")[:count]].tolist()
    return ranked
