from .everyday import everyday_theory as everyday_theory
from .fact_extractor import FactExtractor as FactExtractor
from .grammar import Grammar as Grammar
from .prose.endpoint import ModelError as ModelError
from .prose.extractor import ModelExtractor as ModelExtractor
from .prose.extractor import Proposals as Proposals
from .prose.extractor import Rejection as Rejection
from .story import StoryReader as StoryReader
