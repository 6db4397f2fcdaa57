"""`Brain`, and the code that joins the store, the readers and the engines behind it."""

from pybrain.brain.facade import Brain

__all__ = ["Brain"]
