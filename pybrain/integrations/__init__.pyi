from .langgraph_store import BrainStore as BrainStore
from .openai_session import BrainSession as BrainSession
