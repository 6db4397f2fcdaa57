"""What follows: from facts and rules by deduction, and from learned concepts and the likeness of facts."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
