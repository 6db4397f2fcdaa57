from .conversations import read_transcript as read_transcript
from .options import ReadOptions as ReadOptions
