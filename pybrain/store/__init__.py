"""The brain file: the log, and the caches derived from it. All SQL lives here."""

from pybrain.store.log import EpisodicStore

__all__ = ["EpisodicStore"]
