"""Stands in for the compiled extension when this checkout hides an installed pybrain. It is not in the wheel."""

import sys
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

_installed = (Path(folder, "pybrain", f"_core{suffix}") for folder in sys.path for suffix in EXTENSION_SUFFIXES)
_path = next(filter(Path.is_file, _installed), None)
_spec = _path and spec_from_file_location(__name__, _path)
if not _spec or not _spec.loader:
    raise ImportError("pybrain's C extension is not built: run `pip install -e .` in the repository's root")
sys.modules[__name__] = module_from_spec(_spec)
_spec.loader.exec_module(sys.modules[__name__])
