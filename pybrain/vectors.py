"""Exact arithmetic on int8 NumPy arrays. A mask is a bool or uint8 array: a dimension counts where it is not zero."""

from pybrain._core import add, box_distance, dot, l1_distance, l1_distances, nearest_dot, nearest_l1, permute, subtract

__all__ = [
    "add",
    "box_distance",
    "dot",
    "l1_distance",
    "l1_distances",
    "nearest_dot",
    "nearest_l1",
    "permute",
    "subtract",
]
