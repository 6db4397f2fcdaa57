"""Named sets of features that are to have no say."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from pybrain.errors import InputError
from pybrain.model.values import checked_name, wrong_type
from pybrain.model.wording import listed
from pybrain.reason.layers import TheoryLayer


class BiasController:
    """The modes that a question can name with `mode=`, each with the features that it masks."""

    def __init__(self, modes: Mapping[str, Iterable[str]] | None = None) -> None:
        if not isinstance(modes, Mapping | None):
            raise wrong_type("the modes", "a mapping of names to features", modes)
        self._modes: dict[str, TheoryLayer] = {}
        for name, features in (modes or {}).items():
            self.register(name, features)

    def register(self, mode: str, features: Iterable[str]) -> None:
        layer = TheoryLayer(mode, masks=features)  # type: ignore[arg-type]
        self._modes[layer.name] = layer

    def layer(self, mode: str) -> TheoryLayer:
        """The mode as a layer, which deduction takes too."""
        if (layer := self._modes.get(checked_name(mode, "the mode"))) is None:
            raise InputError(f"there is no bias mode {mode!r}; the modes are: {listed(self._modes) or 'none'}")
        return layer
