// Users' text reaches the document only as text nodes, never as markup.

const { attributes, texts, stops } = JSON.parse(document.getElementById("stops").textContent);
const [LOCATION, HELD_BY, ALIVE, INVENTORY, FIRST_OWN] = [0, 1, 2, 3, 4];
const LANES = 8;
const HUES = 8;
const PLACE_CARDS = 24;
const FEW_NAMES = 12;
const NAMES_IN_CARDS = 60;
const ROWS = 200;

const byId = (id) => document.getElementById(id);
const slider = byId("slider");
const lastStep = stops.at(-1).step;
const figure = (number) => number.toLocaleString("en");
const collator = new Intl.Collator("en", { numeric: true });
const byText = (one, other) => collator.compare(texts[one], texts[other]) || one - other;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

/** The last position in ascending `items` whose key is at most `bound`, or -1. */
function lastUpTo(items, bound, key) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= bound) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

// The state. A cell is undefined where nothing has written it, and null where its value is not known.

/** For each name and attribute, its changes as { stop, value }. */
const tracks = new Map();
stops.forEach(({ changes }, stop) => {
  for (const [name, attribute, value] of changes) {
    if (!tracks.has(name)) tracks.set(name, []);
    (tracks.get(name)[attribute] ??= []).push({ stop, value });
  }
});
const names = [...tracks.keys()].sort(byText);
const trackOf = (name, attribute) => tracks.get(name)[attribute] ?? [];
const isUsed = (attribute) => names.some((name) => trackOf(name, attribute).some(({ value }) => value != null));
const ownAttributes = [...attributes.keys()].slice(FIRST_OWN).filter(isUsed);

function changeAt(name, attribute, stop) {
  const track = trackOf(name, attribute);
  return track[lastUpTo(track, stop, (change) => change.stop)];
}

const valueAt = (name, attribute, stop) => changeAt(name, attribute, stop)?.value;

/** As in `State`, every entity has `alive`; an item has been held, or has a place and is no entity. */
function stateAt(stop) {
  const rows = names.map((name) => {
    const changes = attributes.map((_, attribute) => changeAt(name, attribute, stop));
    const cells = changes.map((change) => change?.value);
    const since = changes.map((change) => change?.stop ?? 0);
    const isEntity = cells[ALIVE] !== undefined;
    const isItem = cells[HELD_BY] !== undefined || (!isEntity && cells[LOCATION] !== undefined);
    return { name, cells, isEntity, isItem, latest: Math.max(...since), changed: since.map((at) => at === stop) };
  });
  return rows.filter((row) => row.isEntity || row.isItem);
}

// The lanes: one attribute of the busiest names, along the whole log.

const changesOf = (attribute) => names.flatMap((name) => trackOf(name, attribute)).filter(({ value }) => value != null);

/** The attribute that most often returns to a value that it has had: a place or a status, and not a total. */
function tellingAttribute() {
  const repeats = (attribute) => {
    const changes = changesOf(attribute);
    const moving = names.filter((name) => trackOf(name, attribute).length > 1).length;
    return (moving + 1) * (changes.length / (new Set(changes.map(({ value }) => value)).size || 1));
  };
  return isUsed(LOCATION) ? LOCATION : ownAttributes.toSorted((one, other) => repeats(other) - repeats(one))[0];
}

const telling = tellingAttribute() ?? HELD_BY;
const hues = new Map();
for (const { value } of changesOf(telling).sort((one, other) => one.stop - other.stop)) {
  if (!hues.has(value)) hues.set(value, `hue-${hues.size % HUES}`);
}

const percent = (steps) => `${(100 * steps) / lastStep}%`;

/** A step's slot ends at the step, so that all that has happened lies to the left of the slider's thumb. */
function place(node, first, end) {
  Object.assign(node.style, { left: percent(first - 1), width: percent(end - first) });
  return node;
}

/** What a lane says of a name at a stop, as a class and words. */
function laneLook(name, stop) {
  const [value, holder] = [valueAt(name, telling, stop), valueAt(name, HELD_BY, stop)];
  if (valueAt(name, ALIVE, stop) === false) return ["dead", "dead"];
  if (holder != null && telling < FIRST_OWN) return ["held", `with ${texts[holder]}`];
  return value == null ? [] : [hues.get(value), texts[value]];
}

function lane(name, turns) {
  const runs = [];
  for (const stop of turns) {
    const [look, words] = laneLook(name, stop);
    if (look !== runs.at(-1)?.look || words !== runs.at(-1)?.words) runs.push({ look, words, step: stops[stop].step });
  }
  const pieces = runs.map(({ look, words, step }, index) => {
    const end = runs[index + 1]?.step ?? lastStep + 1;
    const isWide = end - step > lastStep / 40;
    const piece = isWide ? element("span", `${look} wide`, element("small", "", words)) : element("span", look);
    return look && Object.assign(place(piece, step, end), { title: words });
  });
  return [element("b", "", texts[name]), element("div", "", ...pieces)];
}

function drawLanes() {
  const candidates = names
    .filter((name) => [telling, HELD_BY].some((key) => trackOf(name, key).some(({ value }) => value != null)))
    .map((name) => {
      const changes = [telling, HELD_BY, ALIVE].flatMap((attribute) => trackOf(name, attribute));
      const turns = [...new Set(changes.map(({ stop }) => stop))].sort((one, other) => one - other);
      return { name, turns, isEntity: trackOf(name, ALIVE).length > 0 };
    });
  // Names are numbered as they appear, so multiples of the golden ratio pick equally busy ones from all over the log.
  const rank = ({ name, turns }) => turns.length - ((name * 0.618034) % 1);
  const busiest = candidates
    .toSorted((one, other) => other.isEntity - one.isEntity || rank(other) - rank(one))
    .slice(0, LANES)
    .sort((one, other) => other.isEntity - one.isEntity || one.turns[0] - other.turns[0]);
  if (!busiest.length) return;
  const heading = attributes[telling].replace("held_by", "holder");
  const scope = candidates.length > LANES ? `, for ${LANES} of the busiest names` : "";
  const lanes = busiest.flatMap(({ name, turns }) => lane(name, turns));
  const keyed = !showsPlaces && telling !== HELD_BY && hues.size <= HUES ? [...hues] : [];
  const legend = keyed.map(([value, hue]) => element("em", hue, texts[value]));
  byId("lanes").append(element("p", "", heading + scope, ...legend), ...lanes, element("i", "playhead"));
}

function drawMarks() {
  const broken = stops.filter((stop) => stop.broke);
  byId("marks").append(...broken.map(({ step }) => place(element("i"), step + 1, step + 1)));
}

// The board: places with who and what is in them, or a table.

const isSpatial = (isUsed(LOCATION) || isUsed(HELD_BY)) && names.length <= NAMES_IN_CARDS;
const showsPlaces = isSpatial && new Set(changesOf(LOCATION).map(({ value }) => value)).size <= PLACE_CARDS;
const places = showsPlaces && telling === LOCATION ? [...hues.keys()] : [];

function belongings({ size, items }) {
  const more = size > items.length && element("span", "faint", `and ${figure(size - items.length)} more`);
  return element("span", "inventory", ...items.map((item) => element("span", "item", texts[item])), more);
}

const deadTag = ({ cells }) => cells[ALIVE] === false && element("span", "tag dead", "dead");

function occupant(row) {
  const { name, cells, isEntity, changed } = row;
  const holder = cells[HELD_BY] != null && element("span", "faint holder", `held by ${texts[cells[HELD_BY]]}`);
  return element(
    "li",
    changed.slice(0, FIRST_OWN).includes(true) && "changed",
    element("span", isEntity ? "name" : "name item", texts[name]),
    deadTag(row),
    holder,
    cells[INVENTORY] && belongings(cells[INVENTORY]),
  );
}

function placeCards(rows, isFiltered) {
  const inHand = new Set(rows.flatMap(({ cells }) => cells[INVENTORY]?.items ?? []));
  const standing = rows.filter((row) => row.isEntity || !inHand.has(row.name));
  standing.sort((one, other) => other.isEntity - one.isEntity);
  const cards = [...places, null].map((value) => {
    const here = standing.filter(({ cells }) => (cells[LOCATION] ?? null) === value);
    if (!here.length && (value === null || isFiltered)) return null;
    const heading = element("h3", "", value === null ? "No known place" : texts[value]);
    const look = `place ${hues.get(value) ?? "nowhere"}${here.length ? "" : " vacant"}`;
    return element("div", look, heading, here.length > 0 && element("ul", "", ...here.map(occupant)));
  });
  return element("div", "places", ...cards);
}

function table(rows, columns) {
  const heading = (words, scope) => Object.assign(element("th", "", ...words), { scope });
  const content = (value, attribute) => {
    if (value == null) return "";
    if (attribute === INVENTORY) return belongings(value);
    return attribute === telling ? element("span", `value ${hues.get(value)}`, texts[value]) : texts[value];
  };
  const line = (row) => {
    const cells = columns.map((key) => element("td", row.changed[key] && "changed", content(row.cells[key], key)));
    return element("tr", "", heading([element("span", "name", texts[row.name]), deadTag(row)], "row"), ...cells);
  };
  const titles = [names.length > FEW_NAMES ? "name, latest change first" : "name", ...columns.map((attribute) => attributes[attribute])];
  const head = element("tr", "", ...titles.map((title) => heading([title], "col")));
  return element("table", "", element("thead", "", head), element("tbody", "", ...rows.map(line)));
}

const tableColumns = [...(showsPlaces ? [] : [LOCATION, HELD_BY, INVENTORY].filter(isUsed)), ...ownAttributes];
tableColumns.sort((one, other) => (other === telling) - (one === telling));

function drawBoard(stop) {
  const wanted = byId("find").value.trim().toLowerCase();
  const matches = ({ name, cells }) =>
    [name, ...cells.flatMap((cell) => cell?.items ?? cell)].some((text) => texts[text]?.toLowerCase().includes(wanted));
  const rows = stateAt(stop).filter((row) => !wanted || matches(row));
  const listed = showsPlaces ? rows.filter(({ cells }) => ownAttributes.some((key) => cells[key] !== undefined)) : rows;
  if (names.length > FEW_NAMES) listed.sort((one, other) => other.latest - one.latest);
  const parts = [
    showsPlaces && placeCards(rows, Boolean(wanted)),
    listed.length > 0 && table(listed.slice(0, ROWS), tableColumns),
    listed.length > ROWS && element("p", "faint", `“Find” reaches ${figure(listed.length - ROWS)} more.`),
    !rows.length && element("p", "faint", wanted ? "Nothing matches at this step." : "Nothing is known yet."),
  ];
  byId("board").replaceChildren(...parts.filter(Boolean));
}

function drawCaption({ step, text, origin, plausible, unread, retractedAt, broke, conflicts }) {
  const tag = (look, words) => element("span", `tag ${look}`, words);
  byId("caption").replaceChildren(
    element(
      "p",
      "where",
      element("b", "", `Step ${figure(step)}`),
      element("span", "", `of ${figure(lastStep)}`),
      origin && element("span", "origin", origin),
      plausible && tag("", "plausible"),
      unread && tag("", "not understood"),
      retractedAt && tag("", `retracted at step ${figure(retractedAt)}`),
      conflicts && tag("conflicts", `${figure(conflicts)} conflict${conflicts === 1 ? "" : "s"} so far`),
    ),
    element("p", "record", text ?? "Before the first record."),
    broke ? element("p", "wrong", `This changed nothing: ${broke}`) : "",
  );
}

// The controls.

let current = stops.length - 1;
let playing = null;

function show(stop) {
  current = Math.max(0, Math.min(stop, stops.length - 1));
  const { step, text } = stops[current];
  slider.value = step;
  slider.setAttribute("aria-valuetext", `Step ${figure(step)}${text ? `: ${text}` : ""}`);
  byId("lanes").style.setProperty("--at", step / lastStep);
  drawCaption(stops[current]);
  drawBoard(current);
}

/** The nearest stop, except that a nudge, as from an arrow key, always gets to the next one. */
function stopFor(step) {
  const move = step - stops[current].step;
  if (Math.abs(move) === 1) return current + move;
  const before = lastUpTo(stops, step, (stop) => stop.step);
  return before + (stops[before + 1]?.step - step < step - stops[before].step);
}

function pause() {
  clearInterval(playing);
  playing = null;
  byId("play").setAttribute("aria-pressed", "false");
}

function play() {
  if (current === stops.length - 1) show(0);
  const pace = Math.max(60, Math.min(900, 30_000 / stops.length));
  playing = setInterval(() => (current < stops.length - 1 ? show(current + 1) : pause()), pace);
  byId("play").setAttribute("aria-pressed", "true");
}

function go(stop) {
  pause();
  show(stop);
}

slider.addEventListener("input", () => go(stopFor(slider.valueAsNumber)));
byId("back").addEventListener("click", () => go(current - 1));
byId("forward").addEventListener("click", () => go(current + 1));
byId("play").addEventListener("click", () => (playing ? pause() : play()));
byId("find").addEventListener("input", () => drawBoard(current));
document.addEventListener("click", ({ target }) => {
  if (!target.dataset.step) return;
  go(lastUpTo(stops, Number(target.dataset.step), (stop) => stop.step));
  byId("timeline").scrollIntoView();
  slider.focus({ preventScroll: true });
});

byId("finder").hidden = names.length <= FEW_NAMES;
drawLanes();
drawMarks();
show(current);
