import pytest

from pybrain import Entry, Event, InputError, PybrainError
from pybrain.language import Proposals, Rejection

ODD = "Grumbling all the while, Ann betook herself to the garden."
OTHER = "It rained, as it always did."


class Extractor:
    model = "tiny"

    def __init__(self):
        self.asked = []

    def read(self, sentences):
        self.asked += sentences
        kept = Entry(record=Event("Ann", "moves_to", "garden"), text=ODD, span=(25, 57), plausible=True, model="tiny")
        return [Proposals((kept,)) if one == ODD else Proposals((), (Rejection("{}", "made up"),)) for one in sentences]


def test_what_a_model_finds_follows_its_sentence_as_plausible_and_goes_with_it(brain):
    report = brain.tell(f"Ann went to the hall. {ODD} {OTHER}", extractor=(extractor := Extractor()))
    assert extractor.asked == [ODD, OTHER]
    assert [(row.cause, row.text) for row in report.skipped] == [
        ("not kept from tiny: made up", "{}"),
        ("stored, but not understood", OTHER),
    ]
    assert (brain.log.get(3).parent, brain.log.get(3).model) == (2, "tiny")
    answer = brain.ask("Where is Ann?")
    assert (answer.value, answer.truth, answer.evidence[0].text) == ("garden", "PLAUSIBLE", f"{ODD} (as read by tiny)")
    assert [passage.step for passage in brain.search("grumbling")] == [2]
    assert brain.search("read tiny") == []
    brain.retract(2)
    assert brain.ask("Where is Ann?").value == "hall"


def test_a_pronoun_does_not_rest_on_a_models_guess(brain):
    brain.tell(ODD, extractor=Extractor())
    assert brain.tell("Bob went there.").skipped


def test_a_file_is_sent_to_the_model_once_unless_it_is_replaced(brain, tmp_path):
    (story := tmp_path / "story.txt").write_text(f"{ODD}\n")
    brain.ingest(story)
    story.write_text(f"{ODD}\n{OTHER}\n")
    report = brain.ingest(story, extractor=(extractor := Extractor()))
    assert (extractor.asked, any("--replace" in note for note in report.notes)) == ([OTHER], True)
    brain.ingest(story, extractor=extractor, replace=True)
    assert brain.ask("Where is Ann?").value == "garden"
    assert not brain.ingest(story, extractor=extractor).steps
    assert extractor.asked == [OTHER, ODD, OTHER]


def test_the_model_is_asked_outside_the_write_and_its_failure_changes_nothing(brain):
    class Failing(Extractor):
        def read(self, sentences):
            brain.append("meanwhile")
            raise PybrainError("no reply")

    with pytest.raises(PybrainError, match="no reply"):
        brain.tell(f"Ann went to the hall. {ODD}", extractor=Failing())
    assert brain.sources() == ["appended"]
    with pytest.raises(InputError, match="ModelExtractor"):
        brain.tell(ODD, extractor="http://localhost")
