"""Fuzzes `Brain.tell`, `Brain.ask` and the validator of proposals: nothing but a `PybrainError` may come out.

    pip install atheris
    python fuzz/grammar.py -max_total_time=600 -timeout=30 CORPUS_FOLDER

An input is text, whose lines are told and then asked. Random bytes seldom get past the first word, so most mutations
work on words, and draw on the manual's examples.
"""

import random
import re
import sys
from contextlib import suppress
from pathlib import Path

MANUAL = "\n".join(page.read_text("utf-8") for page in sorted(Path(__file__).parents[1].glob("docs/*.md")))
SENTENCES = [*re.findall(r"\*([A-Z\"][^*\n]+[.?])\*", MANUAL), *re.findall(r"\"([A-Z][^\"\n]+[.?])\"", MANUAL)]
ODDITIES = """
    9**9**9 1e999 -0 0.0 99999999999999999999 m^9 °C 9999-12-31 0001-01-01 +23:59 t=0 ² ٣ İ ß 龍 P ?x " ' ’ ( ) , ; : …
"""
WORDS = sorted({*" ".join(SENTENCES).split(), *ODDITIES.split()})


def mutate(data: bytes, most: int, seed: int) -> bytes:
    rng = random.Random(seed)
    lines = data.decode(errors="replace").splitlines()[-5:]
    if not lines or rng.random() < 0.25:
        lines.insert(rng.randint(0, len(lines)), rng.choice(SENTENCES))
    else:
        words = lines[line := rng.randrange(len(lines))].split()
        at, other = rng.randint(0, len(words)), rng.choice(SENTENCES).split()
        choices = ([], [rng.choice(WORDS)], [rng.choice(ODDITIES.split())], other[rng.randrange(len(other)) :], words)
        words[at : at + rng.choice((0, 1, 1, len(words)))] = rng.choice(choices)
        lines[line] = " ".join(words)
    return "\n".join(lines).encode()[:most]


def run(data: bytes) -> None:
    from pybrain import Brain, Event, Fact, PybrainError
    from pybrain.language.grammar import ENGLISH
    from pybrain.language.prose.validation import ProposalValidator

    proposals = Event("Ann", "picks_up", "key"), Fact("Ann", "TRUSTS", "Bob"), Fact("Tom", "IS_A", "cat")
    text = data.decode(errors="replace")
    with Brain() as brain:
        with suppress(PybrainError):
            brain.tell(text)
        for line in text.splitlines():
            with suppress(PybrainError):
                brain.ask(line)
            validator = ProposalValidator(line, ENGLISH)
            for proposal in proposals:
                validator.check(proposal, (0, len(line)))


def main() -> None:
    import atheris

    with atheris.instrument_imports(include=["pybrain.language", "pybrain.reason"], enable_loader_override=False):
        from pybrain.language import event_questions, questions, story  # noqa: F401
        from pybrain.language.facts import statements  # noqa: F401
        from pybrain.language.prose import validation  # noqa: F401
        from pybrain.reason import quantities, queries, reasoner  # noqa: F401

    def mutator(data: bytes, most: int, seed: int) -> bytes:
        return mutate(data, most, seed) if seed % 10 else atheris.Mutate(data, most)

    atheris.Setup(sys.argv, run, custom_mutator=mutator)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
