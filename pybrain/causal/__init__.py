"""What led to what: links from the intents in a transcript to the lines that answer them."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
