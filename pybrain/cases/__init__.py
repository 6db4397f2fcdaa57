"""Each subject's own run of events: which went this way, what comes next, and which are abnormal."""

from pybrain.cases.judging import Judgement
from pybrain.cases.questions import Cases, SimilarCase, Variant

__all__ = ["Cases", "Judgement", "SimilarCase", "Variant"]
