"""When did this happen before, and what comes next? Columns over a stream of tokens, and the parts they are made of."""

from pybrain.memory.case_map import Assessment, CaseMap
from pybrain.memory.column import Column, ColumnStats, DisplacementEncoder, Place
from pybrain.memory.grid import GridMap, GridStats, HeavyHitters, Hitter, pack_location, unpack_location
from pybrain.memory.index import Candidate, IndexStats, LocationIndex
from pybrain.memory.localizer import Localization, Localizer, Match, MemoryStats
from pybrain.memory.prediction import Prediction
from pybrain.memory.sequence import SequenceMemory, Surprise
from pybrain.memory.settings import MemorySettings
from pybrain.memory.slow_maps import SlowMapManager, Summary
from pybrain.memory.voter import Tally, Voter

__all__ = [
    "Assessment",
    "Candidate",
    "CaseMap",
    "Column",
    "ColumnStats",
    "DisplacementEncoder",
    "GridMap",
    "GridStats",
    "HeavyHitters",
    "Hitter",
    "IndexStats",
    "Localization",
    "Localizer",
    "LocationIndex",
    "Match",
    "MemorySettings",
    "MemoryStats",
    "Place",
    "Prediction",
    "SequenceMemory",
    "SlowMapManager",
    "Summary",
    "Surprise",
    "Tally",
    "Voter",
    "pack_location",
    "unpack_location",
]
