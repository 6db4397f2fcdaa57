"""Simple English in: stories become events, statements become facts and rules, and questions become queries."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
