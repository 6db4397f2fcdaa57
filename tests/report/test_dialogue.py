"""A transcript in Chromium: the speaker filter, the search, the recap, and following a link."""

import re
from pathlib import Path

import pytest

from pybrain import Line

GAME = Path(__file__).parents[2] / "examples/game.vtt"
MARKUP = """</script><img src=x onerror=alert(1)>"'&amp;{{7*7}}"""
IS_IN_VIEW = """(row) => {
  const box = row.getBoundingClientRect();
  return row.contains(document.elementFromPoint(box.left + box.width / 2, box.top + 8));
}"""


@pytest.fixture
def game(brain):
    brain.ingest(GAME, gm="Sam")
    (extraction,) = brain.extractions().values()
    return extraction


def shown(page):
    return list(map(int, page.locator(".lines li:visible small").all_text_contents()))


def mapped(page):
    """The lines that the map has a bar for. In so short a game each has its own."""
    titles = page.locator(".map span").evaluate_all("(bars) => bars.map((bar) => bar.title)")
    return [int(title.split()[-1]) for title in titles if not title.startswith("0 ")]


def ends(links):
    return {end for link in links for end in (link.intent_anchor_index, link.consequence_anchor_index)} - {None}


def test_the_lines_the_map_and_the_counts_obey_the_speaker(visit, brain, game):
    page = visit(brain)
    transcript = page.locator("#transcript")
    assert mapped(page) == [link.intent_anchor_index for link in game if link.claimed]
    transcript.get_by_label("Speaker").select_option(label="Tobin")
    said = [number for number, line in enumerate(game.lines) if line.speaker == "Tobin"]
    his = [link for link in game if link.actor == "Tobin"]
    linked = sum(link.claimed for link in his)
    assert (shown(page), mapped(page)) == (sorted({*said, *ends(his)}), said)
    assert page.inner_text(".linked") == f"{linked} of {len(his)} intents linked"
    assert transcript.locator(".tally tbody").inner_text().split() == ["Tobin", str(linked), "of", str(len(his))]
    assert sum(map(int, page.locator(".histogram b").all_text_contents())) == linked

    transcript.get_by_label("Attempts").check()
    attempts = [link for link in his if link.intent_strength == "strong"]
    assert 1 < len(attempts) < len(his)
    assert (shown(page), mapped(page)) == (sorted(ends(attempts)), [link.intent_anchor_index for link in attempts])
    assert transcript.locator("output").inner_text() == f"{len(attempts)} attempts"


def test_a_search_finds_all_its_words_in_excluded_lines_too_and_marks_them(visit, brain, game):
    page = visit(brain)
    search = page.locator("#transcript").get_by_label("Search")
    excluded = game.mask.eligible.index(False)
    for typed in ("KEY", "key the", game.lines[excluded].text):
        search.fill(typed)
        words = typed.lower().split()
        found = [at for at, line in enumerate(game.lines) if all(word in line.text.lower() for word in words)]
        assert mapped(page) == found != []
        assert set(found) <= set(shown(page)) <= {*found, *ends(game)}
    search.fill("KEY")
    marked = "[...CSS.highlights.get('found')].map((at) => at.startContainer.data.slice(at.startOffset, at.endOffset))"
    assert set(page.evaluate(marked)) == {"key"}
    search.fill(".* [(\\")
    assert (shown(page), page.inner_text(".linked")) == ([], "0 of 0 intents linked")
    assert "No line to show" in page.inner_text(".lines")
    assert "No attempt to show" in page.inner_text("#recap")
    search.fill("")
    assert page.locator(".lines li[hidden]").count() == 0


def test_the_recap_is_the_brains_and_shares_the_filter(visit, brain, game):
    def cited(attempts):
        quotes = (quote for one in attempts for quote in (one.intent, one.roll, one.outcome) if quote)
        return [str(quote.index) for quote in quotes]

    attempts = [attempt for scene in brain.recap().scenes for attempt in scene.attempts]
    page = visit(brain)
    assert page.locator(".attempt a:visible").all_text_contents() == cited(attempts)
    page.locator("#recap").get_by_label("Speaker").select_option(label="Tobin")
    assert page.locator(".attempt a:visible").all_text_contents() == cited(x for x in attempts if x.actor == "Tobin")
    assert {game.lines[number].speaker for number in shown(page)} == {"Tobin", "Sam"}
    opening = brain.recap().scenes[0].opening.index
    assert opening not in shown(page)
    page.locator(".opening a").first.click()
    assert page.locator(f"#t1-{opening}").evaluate(IS_IN_VIEW)


@pytest.mark.parametrize("aside", ["Hm.", "La la la. " * 350])
def test_following_a_link_keeps_both_its_ends_in_view(visit, brain, aside):
    filler = [Line("Bob", "Nice weather.")] * 40
    talk = [Line("Ann", "Is the door locked?"), Line("Ann", aside), Line("Sam", "Yes, the door is locked.")]
    brain.extend([*filler, *talk, *filler], source="talk")
    brain.link("talk", gm="Sam")
    page = visit(brain)
    page.set_viewport_size({"width": 390, "height": 700})
    for origin in ("#t1-40", "#t1-42"):
        page.locator(f"{origin} a").click()
        assert [page.locator(end).evaluate(IS_IN_VIEW) for end in ("#t1-40", "#t1-42")] == [True, True]
    thread = page.locator("#t1-41").evaluate("(row) => getComputedStyle(row, '::before').width")
    assert thread in ("0px", "2px")


def test_markup_in_a_recap_and_in_the_filter_stays_text(visit, brain):
    brain.extend(
        [Line(MARKUP[:38], f"I open the door {MARKUP}"), Line("Sam", f"The door opens {MARKUP}")], source="talk"
    )
    brain.link("talk", gm="Sam")
    page = visit(brain)
    page.locator("#recap").get_by_label("Speaker").select_option(label=MARKUP[:38])
    page.locator("#recap").get_by_label("Search").fill(MARKUP)
    assert len(re.findall(re.escape(MARKUP), page.inner_text(".attempt"))) == 2
    assert (page.inner_text("#transcript .tally th"), page.locator("img").count()) == (MARKUP[:38], 0)
