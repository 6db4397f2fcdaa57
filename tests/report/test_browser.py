"""The page in Chromium: what it shows, whatever the names, and how it is operated."""

import json
import random
from pathlib import Path

import pytest
from world_model import ITEMS, PEOPLE, ROOMS, minute, random_event

from pybrain import Brain, Event, Fact, InputError, Line, Rule
from pybrain.report import page as pages
from pybrain.report import timeline
from pybrain.world import indexer

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = """</script><!--<script><img src=x onerror=alert(1)>"'&amp;{{7*7}}"""

# Presses "next" from the start to the end, and at each stop reads the board as a person would.
READ_EVERY_STOP = """() => {
  const slider = document.querySelector("#slider"), seen = {};
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const words = (root, selector) => all(root, selector).map((node) => node.textContent);
  slider.value = 0;
  slider.dispatchEvent(new Event("input"));
  while (!(slider.value in seen)) {
    const state = (seen[slider.value] = {});
    const note = (row, key, value) => {
      const cells = (state[row.querySelector(".name").textContent] ??= {});
      if (value?.length) cells[key] = value;
      if (row.querySelector(".dead")) cells.alive = "false";
    };
    for (const row of all(document, ".place li")) {
      note(row, "location", row.closest(".place:not(.nowhere)")?.querySelector("h3").textContent);
      note(row, "held_by", words(row, ".holder")[0]?.replace("held by ", ""));
      note(row, "inventory", words(row, ".inventory .item"));
      for (const item of words(row, ".inventory .item")) (state[item] ??= {}).held_by = words(row, ".name")[0];
    }
    const titles = words(document, "#board thead th").slice(1);
    for (const row of all(document, "#board tbody tr")) {
      note(row);
      all(row, "td").forEach((cell, at) =>
        note(row, titles[at], titles[at] === "inventory" ? words(cell, ".item") : cell.textContent));
    }
    document.querySelector("#forward").click();
  }
  return seen;
}"""


def as_shown(state):
    shown = {}
    for name, entity in state.entities.items():
        shown[name] = {
            "location": entity.location,
            "inventory": entity.inventory,
            "alive": None if entity.alive else False,
        }
        shown[name] |= entity.attributes
    for name, item in state.items.items():
        shown[name] = shown.get(name, {}) | {"location": item.location, "held_by": item.held_by, **item.attributes}
    return {
        name: {
            key: value if isinstance(value, str | list) else json.dumps(value)
            for key, value in cells.items()
            if value not in (None, [])
        }
        for name, cells in shown.items()
    }


def every_stop(page):
    return {int(step): state for step, state in page.evaluate(READ_EVERY_STOP).items()}


def muddle(brain, rng):
    """Events in and out of order, with retractions and aliases between them."""
    for _ in range(12):
        late = rng.choice([0, 3, 100])
        times = [minute(len(brain) + ahead - rng.randint(0, late)) for ahead in range(rng.randrange(1, 12))]
        brain.extend([random_event(rng, rng.choice([time, time, None]), statements=True) for time in times])
        try:
            if rng.random() < 0.6:
                brain.retract(rng.randint(1, len(brain)))
            else:
                brain.alias(*rng.sample(rng.choice([PEOPLE, ITEMS, ROOMS]), 2))
        except InputError:  # Retracted already, or a circle of aliases.
            pass


def orders(count):
    statuses = ["placed", "paid", "shipped"]
    return [Event(f"A-{n // 3}", "sets", "status", value=statuses[n % 3], time=minute(n)) for n in range(count)]


@pytest.mark.parametrize("seed", range(6))
def test_the_slider_shows_the_replayed_state_at_every_step(visit, brain, monkeypatch, seed):
    monkeypatch.setattr(timeline, "REPLAYED_CELLS", [10_000, 0][seed % 2])
    monkeypatch.setattr(indexer, "FEW_LATE", [16, 0][seed // 2 % 2])
    if seed >= 4:  # So many places that the board is a table.
        brain.extend([Event("Eve", "moves_to", f"room {number}") for number in range(30)])
    muddle(brain, random.Random(seed))
    assert every_stop(visit(brain)) == {step: as_shown(brain.replay(step)) for step in range(len(brain) + 1)}


@pytest.mark.parametrize(
    ("module", "limit", "value", "said"),
    [
        (timeline, "EVERY_STEP", 40, "The slider stops at"),
        (timeline, "WORK", 20_000, "The slider stops at"),
        (timeline, "REPLAYED_CELLS", 0, "It follows the busiest 10 of 40 names"),
        (pages, "ROOM", {**pages.ROOM, "timeline": 4_000}, "It follows"),
    ],
)
def test_a_summarised_timeline_says_so_and_is_exact_where_it_stops(
    visit, brain, monkeypatch, module, limit, value, said
):
    monkeypatch.setattr(timeline, "SAMPLED_STEPS", 20)
    monkeypatch.setattr(timeline, "NAMES_OF_A_LARGE_STATE", 10)
    monkeypatch.setattr(module, limit, value)
    brain.extend(orders(120))
    page = visit(brain)
    assert said in page.inner_text("#timeline .note")
    seen = every_stop(page)
    followed = seen[120].keys()
    page.get_by_label("Find", exact=True).evaluate(
        "(find) => { find.value = 'zz'; find.dispatchEvent(new Event('input')) }"
    )
    assert (f"{40 - len(followed)} others were left out" in page.inner_text("#board")) == (len(followed) < 40)
    assert followed
    assert 2 < len(seen) < 121 or len(followed) < 40
    for step, state in seen.items():
        assert state == {name: cells for name, cells in as_shown(brain.replay(step)).items() if name in followed}


def test_markup_in_names_and_lines_stays_text(visit, brain):
    who, room, thing, key = (f"{letter}{MARKUP}" for letter in "Wrtk")
    events = [Event(who, "moves_to", room), Event(who, "picks_up", thing), Event(who, "sets", key, value=MARKUP)]
    brain.extend([*events, Event("Bob", "drops", thing), MARKUP], source=MARKUP)
    claim = Fact(who, key, room, qualifiers={key: MARKUP})
    brain.extend([claim, Fact(who, key, room, negated=True), Rule((Fact("?x", key, room),), Fact("?x", "IS", thing))])
    brain.extend([Line(who, f"I open the door. {MARKUP}"), Line(room, f"It opens. {MARKUP}")], source="talk")
    brain.tell(f"Whoever <b>sighs</b> {MARKUP}")
    page = visit(brain)
    assert page.locator("img, main b:text-is('sighs')").count() == 0
    assert page.locator("script").count() == 2
    for section in ("timeline", "conflicts", "transcript", "facts", "unread"):
        assert MARKUP in page.inner_text(f"#{section}"), section
    page.locator("#slider").fill("2")
    assert page.inner_text(".place h3") == room
    assert page.inner_text(".place .item") == thing
    assert every_stop(page)[4] == as_shown(brain.replay(4))


def test_the_policy_lets_no_other_script_run(browser, brain):
    brain.tell("Mira went to the cellar.")
    page = browser.new_page()
    page.set_content(pages.render_page(brain).replace("</main>", "</main><script>document.title = 'ran'</script>"))
    assert (page.title(), page.inner_text(".place h3")) == ("Brain · pybrain", "cellar")
    page.close()


def test_the_timeline_is_operated_by_keyboard(visit, brain):
    brain.tell("Mira went to the cellar. She took the key. Tobin dropped the key. Mira went to the tower.")
    page = visit(brain)
    for _ in range(page.locator("nav a").count() + 1):
        page.keyboard.press("Tab")
    slider = page.get_by_role("slider", name="Step")
    for key, spoken in [
        ("ArrowLeft", "Step 3: Tobin dropped the key."),
        ("Home", "Step 0"),
        ("ArrowRight", "Step 1: Mira went to the cellar."),
    ]:
        page.keyboard.press(key)
        assert slider.get_attribute("aria-valuetext") == spoken
    page.locator("#conflicts").get_by_role("button", name="Show step 3 on the timeline").press("Enter")
    assert "This changed nothing: key is held by Mira" in page.inner_text("#caption")
    page.keyboard.press("End")
    assert page.inner_text(".place:not(.vacant)").split() == ["tower", "Mira", "key"]


def test_an_arrow_key_reaches_the_next_stop_however_far_and_a_drag_the_nearest(visit, brain):
    brain.extend([Event("Ann", "enters", "hall"), *[7] * 3000, Event("Ann", "enters", "yard"), *[7] * 3000])
    slider = visit(brain).locator("#slider")
    slider.press("ArrowLeft")
    assert slider.input_value() == "3002"
    slider.fill("1400")
    assert slider.input_value() == "1"


def test_play_runs_from_the_start_and_stops_at_the_end(visit, brain):
    brain.extend(orders(5))
    page = visit(brain)
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(2000)
    assert (page.input_value("#slider"), page.get_attribute("#play", "aria-pressed")) == ("2", "true")
    page.clock.run_for(9000)
    assert (page.input_value("#slider"), page.get_attribute("#play", "aria-pressed")) == ("5", "false")


def test_lanes_follow_the_status_and_the_finder_narrows_the_table(visit, brain):
    brain.extend([*orders(59), *(Event(f"A-{n}", "sets", "amount", value=n + 0.5) for n in range(20))])
    page = visit(brain)
    assert page.inner_text("#lanes p").startswith("status")
    assert [span.get_attribute("title") for span in page.locator("#lanes div").first.locator("span").all()] == [
        "placed",
        "paid",
        "shipped",
    ]
    page.get_by_label("Find", exact=True).fill("PAID")
    assert page.inner_text("#board tbody").split() == ["A-19", "paid", "19.5"]


def test_the_lanes_are_the_busiest_names_and_miss_no_value_between_sampled_stops(visit, brain, monkeypatch):
    monkeypatch.setattr(timeline, "EVERY_STEP", 40)
    monkeypatch.setattr(timeline, "SAMPLED_STEPS", 60)
    brain.extend(orders(900))
    brain.extend(Event(f"A-{n}", "sets", "status", value=value) for n in range(50, 58) for value in ("lost", "found"))
    page = visit(brain)
    assert "The slider stops at" in page.inner_text("#timeline .note")
    assert sorted(page.locator("#lanes bdi").all_text_contents()) == [f"A-{n}" for n in range(50, 58)]
    assert page.locator("#lanes small").all_text_contents() == ["placed", "paid", "shipped", "lost", "found"] * 8


def test_a_late_value_shows_in_its_lane_at_the_step_that_brought_it(visit, brain):
    brain.ingest(EXAMPLES / "orders.csv", subject="order", set=["status"], time="when")
    page = visit(brain)
    assert page.locator("#lanes .late").all_inner_texts() == ["paid"]
    page.locator("#slider").fill("4")
    assert page.locator("#lanes b span").all_text_contents() == ["shipped; paid came late", "placed"]


def test_a_transcript_shows_its_links_and_can_be_narrowed_to_them(visit, brain):
    brain.ingest(EXAMPLES / "game.vtt", gm="Sam")
    (extraction,) = brain.extractions().values()
    page, claimed = visit(brain), [link for link in extraction if link.claimed]
    assert page.locator(".dialogue li > p").all_text_contents() == [line.text for line in extraction.lines]
    assert page.locator(".dialogue .intent:not(.open) div").all_text_contents() == [
        f"{link.intent_type} → {link.consequence_anchor_index} · score {link.score:.2f}" for link in claimed
    ]
    assert page.locator(".dialogue details small").all_text_contents() == [
        str(number) for number, eligible in enumerate(extraction.mask.eligible) if not eligible
    ]
    distances = [link.distance for link in claimed]
    assert page.locator(".histogram b").all_text_contents()[:5] == [str(distances.count(d)) for d in range(1, 6)]
    page.get_by_label("Links only").check()
    linked = {end for link in claimed for end in (link.intent_anchor_index, link.consequence_anchor_index)}
    assert page.locator(".dialogue li:visible small").all_text_contents() == list(map(str, sorted(linked)))


# The lowest ratio of a text's colour to the nearest painted background, by the formula of WCAG 2.
LOWEST_CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((part) => part / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
    .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
  const behind = (node, colour = getComputedStyle(node).backgroundColor) =>
    colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
  const worded = [...document.querySelectorAll("body *")].filter((node) =>
    [...node.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim()));
  const ratios = worded.map((node) => light(getComputedStyle(node).color) / light(behind(node)));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


CUT_OFF = """() => [...document.querySelectorAll("#lanes b, .dialogue b, .attempt b, .tally th, .value")]
  .filter((node) => node.scrollWidth > node.clientWidth + 1 && node.clientWidth).map((node) => node.textContent)"""


def test_text_has_contrast_in_light_and_dark_and_fits_a_phone(visit):
    with Brain() as brain:
        brain.ingest(EXAMPLES / "game.vtt", gm="Sam")
        brain.extend([Event("Ann", "enters", f"room {number}") for number in range(8)])
        brain.extend([Event("W" * 500, "drops", "key"), Fact("x" * 500, "IS", "y" * 500), Line("Z" * 500, "z" * 5000)])
        brain.append(Event("Ann", "picks_up", "w" * 500))
        brain.extend([*orders(90), Event("A" * 500, "sets", "status", value="s" * 500)])
        page = visit(brain)
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5
    assert len(backgrounds) == 2
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert page.evaluate(CUT_OFF) == []
