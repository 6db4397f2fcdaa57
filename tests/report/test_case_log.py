"""The page of a case log: its counts, its graph, its map, and any case's history."""

import random
import re
from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path
from statistics import median

import pytest
from click.testing import CliRunner
from world_model import minute

from pybrain import Event, InputError
from pybrain.cli import main
from pybrain.report import page as pages
from pybrain.report import render_page
from pybrain.report.cases import BOUNDARY, CaseLog
from pybrain.report.contents import Contents
from pybrain.report.graph import process_graphs
from pybrain.report.grid import CaseGrid

ORDERS = Path(__file__).parents[2] / "examples/orders.csv"
MARKUP = """</script><img src=x onerror=alert(1)>"'&amp;{{7*7}}"""
RUNS = {"new paid packed sent": 30, "new packed paid sent": 8, "new paid refunded": 5, "new new sent paid": 1}
EVERY_HISTORY = """() => Object.fromEntries([...document.querySelectorAll("#case-list button")].map((button) => {
  button.click();
  const words = (event) => [...event.querySelectorAll(".value, .origin > *")].map((node) => node.textContent);
  return [document.querySelector("#history h4").textContent, [...document.querySelectorAll("#history li")].map(words)];
}))"""


def shop(brain):
    """Its rows are in no order."""
    runs = [run.split() for run, count in RUNS.items() for _ in range(count)]
    events = [
        Event(f"A-{case}", "sets", "status", value=status, time=minute(case + place * (case + 1)))
        for case, run in enumerate(runs)
        for place, status in enumerate(run)
    ]
    random.Random(0).shuffle(events)
    brain.extend(events, source="shop")
    return brain.cases("status")


def listed(page):
    return page.locator("#case-list b").all_text_contents()


def test_every_history_is_the_cases_own_evidence_after_corrections(visit, brain):
    cases = shop(brain)
    brain.retract(7)
    brain.alias("A-3", "A-4")
    brain.append(Event("A-5", "sets", "status", value="lost"), source="desk")
    brain.append(Event("A-6", "sets", "status", value="planned", time=minute(10**9)))
    assert visit(brain).evaluate(EVERY_HISTORY) == {
        name: [
            [status, f"{one.time:%Y-%m-%d %H:%M:%S} UTC" if one.time else "no time", one.source, f"step {one.step}"]
            for status, one in zip(cases.run(name), cases.evidence(name), strict=True)
        ]
        for variant in cases.variants()
        for name in variant.names
    }


def test_a_history_has_a_late_event_in_its_place_and_the_other_values_of_each_row(visit, brain):
    brain.ingest(ORDERS, subject="order", set=["status", "courier"], time="when", empty="keep")
    brain.append(Event("A-17", "sets", "courier", value="Slow Post", time=brain.evidence(3).time.replace(hour=23)))
    page = visit(brain)
    page.get_by_label("Find a case").fill("swift")
    assert listed(page) == ["A-17"]
    whats = ["placed", "paid", "shippedcourier Swift Post", "courier Slow Post", "delivered"]
    assert page.locator("#history .what").all_text_contents() == whats
    assert page.locator("#history .wait").all_text_contents() == ["+5.0 min", "+1.2 d", "+9.0 h", "+11 h"]
    assert page.locator("#history bdi").all_text_contents()[:3] == [f"orders.csv:{line}" for line in (2, 5, 4)]


def test_counts_paths_variants_and_cells_each_list_their_cases(visit, brain):
    cases = shop(brain)
    brain.append(Event("A-0", "sets", "status", value=None))
    page = visit(brain)
    standing = page.locator("#cases .tally").first
    assert " ".join(standing.locator("tbody").inner_text().split()) == "sent 37 refunded 5 no value 1 paid 1"
    for control, names in [
        (standing.get_by_role("button", name="no value"), ["A-0"]),
        (page.locator(".main .activity", has_text="refunded"), cases.through(["refunded"])),
        (page.locator(".main .label[data-narrow='packed → paid']"), cases.through(["packed", "paid"])),
        (page.locator("#variants button").nth(2), cases.variants()[2].names),
        (page.locator("#grid g", has_text="38 cases after new, paid, packed."), cases.through(["packed"])),
    ]:
        control.click()
        assert listed(page) == names
    assert page.locator("#grid g.visited").count() == 4
    page.get_by_role("button", name="Show all").click()
    assert page.inner_text("#case-count") == "44 of 44 cases"
    page.locator("#unusual button").first.click()
    (odd,) = cases.unusual(1)
    assert (page.inner_text("#history h4"), page.inner_text("#history .note")) == (odd.name, odd.explanation)


def test_a_search_puts_the_exact_name_first_and_reaches_beyond_the_first_page(visit, brain):
    brain.extend(Event(f"T{number}", action) for number in range(1500, 0, -1) for action in ("open", "close"))
    page = visit(brain)
    page.get_by_role("button", name="Show more").click()
    assert len(listed(page)) == 100
    page.get_by_label("Find a case").fill("t14")
    assert (listed(page)[:2], page.inner_text("#history h4")) == (["T14", "T1499"], "T14")
    page.get_by_label("Find a case").fill("T0")
    assert page.inner_text("#histories .explorer").strip() == "No case matches."


def test_a_history_of_actions_has_their_objects_and_the_timeline_leads_to_it(visit, brain):
    for name in ("T1", "T2"):
        brain.extend([Event(name, "opens"), Event(name, "assigns", f"desk of {name}", recipient="Ann")])
        brain.append(Event(name, "sets", "cost", value=3))
    page = visit(brain)
    page.locator("#board").get_by_role("button", name="T2").click()
    whats = ["opens", "assignsobject desk of T2recipient Ann", "cost 3"]
    assert page.locator("#history .what").all_text_contents() == whats


def test_a_long_history_comes_in_parts(visit, brain):
    brain.extend(Event(name, action) for name in "AB" for action in ["ping", "pong"] * 300)
    page = visit(brain)
    page.get_by_role("button", name="Show later events").click()
    assert page.locator("#history .value").all_text_contents() == ["ping", "pong"] * 300
    assert page.get_by_role("button", name="Show later events").count() == 0


def test_cases_that_do_not_fit_are_counted_and_a_search_says_so(visit, brain, monkeypatch):
    monkeypatch.setattr(pages, "SIZE", 40_000)
    brain.extend(Event(f"T{number}", action) for number in range(3000) for action in ("open", "close"))
    brain.extend(Event("odd", action) for action in ("close", "open"))
    page = visit(brain)
    kept = int(re.search(r"room for ([\d,]+) of 3,001", page.inner_text("#histories .note"))[1].replace(",", ""))
    assert 30_000 < len(page.locator("main").inner_html()) - len(page.locator(".explorer").inner_html()) < 44_000
    assert "close 3,000 open 1" in " ".join(page.inner_text("#cases").split())
    page.get_by_label("Find a case").fill("odd")
    assert listed(page) == ["odd"]
    page.get_by_label("Find a case").fill("nobody")
    assert f"{3001 - kept:,} did not fit" in page.inner_text("#no-case")


def test_markup_in_cases_and_activities_stays_text(visit, brain):
    names = [f"{number}{MARKUP}" for number in range(25)]
    brain.extend([Event(name, "sets", MARKUP, value=value) for name in names for value in ("a", MARKUP)], source=MARKUP)
    brain.extend([Event(names[0], "sets", key, value=f"b{MARKUP}") for key in (MARKUP, f"k{MARKUP}")])
    page = visit(brain)
    page.locator(".main .activity").last.click()
    for part in ("#cases", "#variants", "#unusual", "#narrowing", "#case-list", "#history"):
        assert MARKUP in page.inner_text(part), part
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 3)


def test_a_common_variant_is_not_called_unusual(brain):
    brain.extend(Event(f"T{number}", action) for number in range(40) for action in ("open", f"close {number % 2}"))
    assert re.findall(r'<section id="(\w+)"', render_page(brain)) == ["cases", "paths", "variants", "histories"]


def test_cases_follow_the_attribute_that_changes_unless_one_is_named(brain, tmp_path):
    with pytest.raises(InputError, match="no event gives a value to status"):
        render_page(brain, attribute="status")
    shop(brain)
    brain.extend(Event(f"A-{n % 44}", "sets", "Desk Name", value=f"d{n % 44 % 2 + n // 290}") for n in range(300))
    assert "Cases by status now" in render_page(brain)
    assert "Cases by Desk Name now" in render_page(brain, attribute="desk_name")
    with pytest.raises(InputError, match="no event sets colour"):
        render_page(brain, attribute="colour")
    words = ["report", str(ORDERS), "--subject", "order", "--set", "status", "--set", "total", "-o", "-"]
    assert "Cases by total now" in CliRunner().invoke(main, [*words, "--attribute", "total"]).stdout


@pytest.mark.parametrize("seed", range(8))
def test_the_moves_and_cells_count_the_runs_and_no_boxes_overlap(brain, seed):
    rng = random.Random(seed)
    actions = [f"{'step ' * rng.randrange(8)}{number}" for number in range(rng.choice([2, 6, 90]))]
    runs = {f"c{case}": rng.choices(actions, k=rng.randint(1, 35)) for case in range(rng.choice([2, 30]))}
    brain.extend(Event(name, one, time=minute(at * at)) for name, run in runs.items() for at, one in enumerate(run))
    log = CaseLog(brain, Contents(brain), None)
    named = dict(enumerate(log.activities)) | {BOUNDARY: None}
    waits = {}
    for run in runs.values():
        for at, pair in enumerate(pairwise([None, *run, None])):
            waits.setdefault(pair, []).append(60 * (2 * at - 1))
    assert {(named[move.source], named[move.target]): move[2:] for move in log.moves} == {
        pair: (len(theirs), None if None in pair else median(theirs)) for pair, theirs in waits.items()
    }
    for cell in CaseGrid(log).cells:
        done = Counter(named[activity] for activity in cell.tally)
        there = [run for run in runs.values() if Counter(run[: cell.column + 1]) == done]
        assert (cell.cases, cell.is_ending) == (len(there), cell.column + 1 in map(len, there))
    for graph in process_graphs(log):
        loops = [box.loop for box in graph.boxes if box.loop]
        assert Counter([*loops, *(arrow.move for arrow in graph.arrows)]) == Counter(graph.moves)
        boxes = [*graph.boxes, *(arrow.label for arrow in graph.arrows)]
        assert all(box.width / 2 <= box.x <= graph.width - box.right for box in boxes)
        for one, other in combinations(boxes, 2):
            assert one.y != other.y or abs(one.x - other.x) >= (one.width + other.width) / 2
