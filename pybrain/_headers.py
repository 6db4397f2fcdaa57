"""Where the C library's headers are installed."""

from importlib.util import find_spec
from pathlib import Path


def get_include() -> str:
    """The folder with the C headers, for building an extension that cimports `pybrain`."""
    # An editable install has the built parts apart from the Python source, and the headers are with those.
    core = find_spec("pybrain._core")
    assert core is not None
    return str(Path(core.origin or "").with_name("include"))
