"""A brain behind the interfaces of agent frameworks. Each name needs its framework, and imports it on first use."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
