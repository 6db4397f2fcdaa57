"""One job over many files or brains, on any `concurrent.futures.Executor`."""

from pybrain.parallel.dispatch import Outcome
from pybrain.parallel.jobs import ask, each, ingest, links
from pybrain.parallel.processes import ProcessPool, WorkerError

__all__ = ["Outcome", "ProcessPool", "WorkerError", "ask", "each", "ingest", "links"]
