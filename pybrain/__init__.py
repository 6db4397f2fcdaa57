"""An exact, fast memory for event streams, stories and conversations.

The names in `__init__.pyi` are imported on first use, so that a program pays only for the parts that it touches.
"""

from importlib.util import find_spec

import lazy_loader

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
# A star import leaves the subpackages alone.
__all__ = [name for name in _names if find_spec(f"{__name__}.{name}") is None]
