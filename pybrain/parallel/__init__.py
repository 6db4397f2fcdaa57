"""One job over many files or brains, on any `concurrent.futures.Executor`."""

from pybrain.parallel.jobs import ask, each, ingest, links
from pybrain.parallel.outcomes import Outcome, WorkerError
from pybrain.parallel.processes import ProcessPool

__all__ = ["Outcome", "ProcessPool", "WorkerError", "ask", "each", "ingest", "links"]
