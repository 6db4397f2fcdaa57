"""`IS_A` facts that nobody stated: a name whose attributes fit a learned concept is a member of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from pybrain.model.answer import Truth
from pybrain.model.names import keyword
from pybrain.model.numerals import number
from pybrain.reason.catalogue import Catalogue
from pybrain.reason.config import Config
from pybrain.reason.layers import TheoryStack
from pybrain.reason.learned import LearnedTable
from pybrain.reason.quantities import same
from pybrain.reason.sources import Finding
from pybrain.reason.terms import IS_A, Term, value_of
from pybrain.records import Feature, Value

if TYPE_CHECKING:
    from pybrain.reason.geometry.matcher import Matcher

Find = Callable[[str, bool, Term | None, Term | None], Iterator[Finding]]


class Memberships:
    """For one question. `find` gives the stated facts, among which a relation named like a feature is that feature.

    It never denies membership: a name that fits no concept may only be unlike the examples.
    """

    def __init__(
        self, catalogue: Catalogue, layers: TheoryStack, config: Config, find: Find, kind_of: Callable[[str], Term]
    ) -> None:
        masked = set(map(keyword, layers.masks))
        self.features = catalogue.features.keys() - masked - {IS_A}
        self._catalogue = catalogue
        self._layers = layers
        self._config = config
        self._find = find
        self._kind_of = kind_of
        self._found: dict[Term, list[Finding]] = {}

    def find(self, subject: Term | None, kind: Term | None) -> Iterator[Finding]:
        if kind is not None and not self._catalogue.meanings(kind):
            return
        for name in self._names_with_features() if subject is None else [subject]:
            if (found := self._found.get(name)) is None:
                tables = self._catalogue.tables.values()
                found = self._found[name] = [one for table in tables for one in self._memberships(name, table)]
            yield from (finding for finding in found if kind in (None, finding.object))

    def _names_with_features(self) -> list[Term]:
        return sorted({found.subject for feature in self.features for found in self._find(feature, False, None, None)})

    def _memberships(self, name: Term, table: LearnedTable) -> Iterator[Finding]:
        """A name needs values for more than half of the table's features: an age alone does not make a patient."""
        features = [feature for feature in table.record.features if keyword(feature.name) in self.features]
        known = {one.name: found for one in features if (found := self._measurement(name, one))}
        if 2 * len(known) <= len(features):
            return
        grounds = [finding for _, finding in known.values()]
        evidence = [cited for finding in grounds for cited in finding.evidence]
        unsure = next((finding.doubt for finding in grounds if finding.doubt), None)
        for fit in self._matcher.fits_of_row({feature: value for feature, (value, _) in known.items()}, table.step):
            truth, doubt = self._matcher.band(fit)
            if truth is not Truth.FALSE:
                cited, note = (*evidence, fit.evidence), f"at {fit.ratio:.2f} of the radius"
                yield Finding(name, self._kind_of(fit.concept), "learned", cited, doubt=doubt or unsure, note=note)

    def _measurement(self, name: Term, feature: Feature) -> tuple[Value, Finding] | None:
        """The one value that the name has in every case, if nothing contests it."""
        relation = keyword(feature.name)
        found = [one for one in self._find(relation, False, name, None) if not one.case]
        if not found or not all(same(found[0].object, other.object) for other in found[1:]):
            return None
        if any(self._find(relation, True, name, found[0].object)):
            return None
        if feature.categories:
            return value_of(found[0].object), found[0]
        amount = number(value_of(found[0].object))
        return None if amount is None or abs(amount) > 1e308 else (float(amount), found[0])

    @cached_property
    def _matcher(self) -> Matcher:
        from pybrain.reason.geometry.matcher import Matcher

        return Matcher(self._catalogue, self._layers, self._config)
