"""All that one question may draw on: the snapshot's sources, the layers above them, and the rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from pybrain.core.doubt import Doubt, respelling
from pybrain.core.names import AmbiguousName, NameSource
from pybrain.model.answer import Evidence
from pybrain.model.numerals import quantity
from pybrain.model.units import meanings
from pybrain.model.validation import is_variable
from pybrain.model.wording import describe_record
from pybrain.reason.clauses import Premise
from pybrain.reason.config import Config
from pybrain.reason.facts import Snapshot
from pybrain.reason.layers import TheoryLayer, TheoryStack
from pybrain.reason.membership import Memberships
from pybrain.reason.plugins import PluginRegistry
from pybrain.reason.plurals import Plurals
from pybrain.reason.program import premise_of, program_at
from pybrain.reason.quantities import same
from pybrain.reason.sources import FactSource, Finding
from pybrain.reason.stored import StoredFacts
from pybrain.reason.terms import DISJOINT_WITH, IS_A, Term, relation_key, value_of
from pybrain.reason.versions import with_number_senses
from pybrain.records import Fact

ARBITRARY_MEMBER = "arbitrary_member"

_FANNING = 1.25


class Scope:
    """Reads the question's `patterns` as premises, with the names that they mean."""

    def __init__(
        self, snapshot: Snapshot, plugins: PluginRegistry, patterns: Sequence[Fact], layers: TheoryStack, config: Config
    ) -> None:
        self.patterns = patterns
        self.has_sentences = snapshot.store.has_sentences
        self._snapshot = snapshot
        self._stored = StoredFacts(snapshot)
        self._sources: list[FactSource] = [self._stored, *snapshot.others]
        supposed = [fact for layer in layers for fact in layer.adds]
        self._asked = {relation_key(fact.relation): fact.relation for fact in (*patterns, *supposed)}
        self.program = program_at(snapshot, self._asked, plugins)
        self.evidence: list[Evidence] = []
        """The aliases through which the question's names were read."""
        self.doubt: Doubt | None = None
        """From a name that was matched loosely."""
        self.plurals = Plurals(snapshot, self._is_used, self._has_members)
        self._fanning: dict[str, bool] = {}
        self._meanings: dict[Term, Term] = {}
        self.unknown: list[Term] = []
        """The question's names that nothing mentions."""
        self._added: dict[tuple[str, bool], list[tuple[int, Finding]]] = {}
        self._hidden: dict[tuple[str, bool], list[tuple[int, Premise]]] = {}
        self._supposed = {term for fact in supposed for term in (fact.subject, fact.object)}
        self._memberships = None
        if snapshot.store.learned and (catalogue := snapshot.catalogue).concepts:
            self._memberships = Memberships(catalogue, layers, config, self.stated, self._kind_of)
        for height, layer in enumerate(layers, 1):
            self._add_layer(height, layer)
        self.unknown.clear()
        self.premises = with_number_senses(list(map(self._premise, patterns)), self.name_of)
        for premise in self.premises:
            kinds = premise.subject, *self.plurals.other_forms(premise.subject)
            for kind in () if premise.predicate.relation == IS_A and premise.object in kinds else kinds:
                if self._is_kind(kind):
                    member = Finding(kind, kind, ARBITRARY_MEMBER)
                    self._added.setdefault((IS_A, False), []).append((len(layers), member))
        self.has_disjoint_kinds = (
            self.program.concludes(DISJOINT_WITH)
            or (DISJOINT_WITH, False) in self._added
            or any(source.provides(DISJOINT_WITH) for source in self._sources)
        )

    def find(self, relation: str, negated: bool, subject: Term | None, object: Term | None) -> Iterator[Finding]:
        """What is stated, and then what learned concepts add."""
        stated = self.stated(relation, negated, subject, object)
        if self._memberships is None or relation != IS_A or negated:
            return stated
        hidden, learned = self._hidden.get((IS_A, False), ()), self._memberships.find(subject, object)
        return chain(stated, (one for one in learned if not any(_covers(pattern, one) for _, pattern in hidden)))

    def stated(self, relation: str, negated: bool, subject: Term | None, object: Term | None) -> Iterator[Finding]:
        hidden = self._hidden.get((relation, negated), ())
        for source in self._sources:
            for finding in source.find(relation, negated, subject, object):
                if not hidden or not any(_covers(pattern, finding) for _, pattern in hidden):
                    yield finding
        for height, finding in self._added.get((relation, negated), ()):
            fits = subject in (None, finding.subject) and (object is None or same(object, finding.object))
            if fits and not any(above > height and _covers(pattern, finding) for above, pattern in hidden):
                yield finding

    def relations(self) -> list[str]:
        """The relations that may have stated facts."""
        stated = (relation for source in self._sources for relation in source.relations())
        return sorted({*stated, *(relation for relation, negated in self._added if not negated)})

    def fans_out(self, relation: str) -> bool:
        """Whether its stated facts lead from few names to many, so that a path is best sought from its far end."""
        if relation == IS_A:  # A taxonomy narrows upwards, and counting would build a rarely needed index.
            return False
        if (fans_out := self._fanning.get(relation)) is None:
            ends = [self._stored.ends(relation)]
            ends += (self._stored.ends(other)[::-1] for other in self.program.properties.inverses(relation))
            subjects, objects = map(sum, zip(*ends, strict=True))
            fans_out = self._fanning[relation] = objects > _FANNING * subjects
        return fans_out

    def name_of(self, relation: str) -> str:
        stored = self._snapshot.store.relation_names.get(relation)
        return self._asked.get(relation) or self.program.name_of(relation) or stored or relation

    def _premise(self, pattern: Fact) -> Premise:
        if not self.program.plugins.is_computable(pattern.relation):
            return premise_of(pattern, self.read)
        return premise_of(pattern, self._read_operand, computed=True)

    def _read_operand(self, asked: Term) -> Term:
        """Case matters in a unit: mW is not a loose spelling of MW."""
        meant = self.read(asked)
        return asked if meant != asked and not self._knows(asked) and meanings(asked) else meant

    def _add_layer(self, height: int, layer: TheoryLayer) -> None:
        for pattern in layer.hides:
            premise = premise_of(pattern, self.read)
            self._hidden.setdefault(premise.predicate[:2], []).append((height, premise))
        for fact in layer.adds:
            premise = premise_of(fact, self.read)
            evidence = (Evidence(0, layer.name, None, describe_record(fact)),)
            finding = Finding(premise.subject, premise.object, "assumed", evidence, premise.case)
            relation, negated, _ = premise.predicate
            self._added.setdefault((relation, negated), []).append((height, finding))
            self._hidden.setdefault((relation, not negated), []).append((height, premise))
            if not negated and self._has_one_value(relation):
                self._hidden.setdefault((relation, False), []).append((height, replace(premise, object="?any")))

    def _has_one_value(self, relation: str) -> bool:
        declared = self.program.properties.has(relation, "single_valued")
        measured = self._memberships is not None and relation in self._memberships.features
        return declared or measured or any(source.has_one_value(relation) for source in self._sources)

    def read(self, asked: Term) -> Term:
        """The stored name that is meant: the exact one, or else the only one that matches loosely."""
        if (meant := self._meanings.get(asked)) is None:
            meant = self._meanings[asked] = self._meaning(asked)
        return meant if type(asked) is str or meant != asked else asked

    def _meaning(self, asked: Term) -> Term:
        if type(asked) is not str:  # A number or a bool is also the text that spells it, and nothing looser.
            spelling = next(filter(self._knows, (asked, str(value_of(asked)))), asked)
        elif self._knows(asked):
            spelling = asked
        elif found := self._loosely(asked):
            spelling = found
            self.doubt = self.doubt or respelling(asked, found)
        else:
            self.unknown += [asked] * (not self.plurals.other_forms(asked))
            return asked
        self.evidence += self._snapshot.cite_aliases(spelling)
        meant: Term = self._snapshot.names.canonical(spelling)
        return meant

    def _loosely(self, asked: Term) -> Term | None:
        names = self._snapshot.names
        sources: list[NameSource] = [*self._sources, self.program.names]
        if any(any(source.spellings(asked)) for source in sources) and quantity(asked) is not None:
            return asked  # 5 mW is not a loose spelling of 5 MW.
        found = names.resolve(asked, sources)
        return names.resolve(asked, [self._snapshot.catalogue.names]) if found is None and self._memberships else found

    def _kind_of(self, concept: str) -> Term:
        """A label is read like a name in a question, so that the concept Setosa is the sentences' setosa."""
        try:
            kind = self.read(concept)
        except AmbiguousName:
            return concept
        return concept if kind in self._snapshot.catalogue.concepts else kind

    def _knows(self, term: Term) -> bool:
        return any(source.knows(term) for source in self._sources) or term in self.program.constants

    def _is_used(self, term: Term) -> bool:
        return term in self._supposed or self._knows(term)

    def _has_members(self, term: Term) -> bool:
        """Whether a fact or a rule speaks of being one."""
        return term in self.program.kinds or any(self._stored.find(IS_A, False, None, term))

    def _is_kind(self, term: Term) -> bool:
        """Whether rules about the members of a kind could say more of `term`, if it stood for any one of them."""
        if is_variable(term) or term in self.program.kinds:
            return not is_variable(term)
        return "?" in self.program.kinds and any(self.find(IS_A, False, None, term))


def _covers(pattern: Premise, finding: Finding) -> bool:
    if pattern.subject == pattern.object and finding.subject != finding.object:
        return False
    pairs = (pattern.subject, finding.subject), (pattern.object, finding.object)
    return all(is_variable(term) or same(term, found) for term, found in pairs) and set(pattern.case) <= set(
        finding.case
    )
