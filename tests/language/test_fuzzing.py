from pathlib import Path
from runpy import run_path

from pybrain import Fact
from pybrain.language.grammar import ENGLISH
from pybrain.language.prose.validation import ProposalValidator


def test_a_seeded_pass_of_the_fuzzer_raises_only_the_packages_errors():
    target, case, seen = run_path(str(Path(__file__).parents[2] / "fuzz" / "grammar.py")), b"", set()
    for seed in range(150):
        case = target["mutate"](case, 400, seed)
        new = [line for line in case.splitlines() if line not in seen]
        seen.update(new)
        # A mutation changes one line, so the others are run with it only now and then.
        target["run"](b"\n".join(new) if seed % 10 else case)
    assert len(seen) > 100


def test_a_sentence_with_a_stray_variable_refuses_the_proposal_and_not_the_write():
    sentence = "Bob is ?x by Ann."
    assert isinstance(ProposalValidator(sentence, ENGLISH).check(Fact("Ann", "TRUSTS", "Bob"), (0, len(sentence))), str)
