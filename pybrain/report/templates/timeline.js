// The slider over the steps, the lanes above it, and the state at its step.

const {
  attributes,
  texts,
  stops,
  telling,
  lanes: busiest,
  namesLeftOut,
  activities,
} = JSON.parse(byId("stops").textContent);
const [LOCATION, HELD_BY, ALIVE, INVENTORY, FIRST_OWN] = [0, 1, 2, 3, 4];
const LANES = 8;
const HUES = 8;
const PLACE_CARDS = 24;
const FEW_NAMES = 12;
const NAMES_IN_CARDS = 60;
const ROWS = 100;

const slider = byId("slider");
const lastStep = stops.at(-1).step;
const byText = (one, other) => collator.compare(texts[one], texts[other]) || one - other;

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

const hues = new Map();
const hueOf = (value) => hues.get(value) ?? hues.set(value, `hue-${hues.size % HUES}`).get(value);
activities.forEach(hueOf);
for (const { value } of changesOf(telling).sort((one, other) => one.stop - other.stop)) hueOf(value);

const percent = (steps) => `${(100 * steps) / lastStep}%`;

/** A step's slot ends at the step, so that all that has happened lies to the left of the slider's thumb. */
const place = (node, first, end) => styled(node, { left: percent(first - 1), width: percent(end - first) });

/** What a lane says of a name at a stop, as a class and words. */
function laneLook(name, stop) {
  const [value, holder] = [valueAt(name, telling, stop), valueAt(name, HELD_BY, stop)];
  if (valueAt(name, ALIVE, stop) === false) return ["dead", "dead"];
  if (holder != null && telling < FIRST_OWN) return ["held", `with ${texts[holder]}`];
  return value == null ? [] : [hues.get(value), texts[value]];
}

/** A late value never was the latest, so it has a notch at the step that brought it. */
function lane({ name, late }) {
  const changes = [telling, HELD_BY, ALIVE].flatMap((attribute) => trackOf(name, attribute));
  const runs = [];
  for (const stop of changes.map(({ stop }) => stop).sort((one, other) => one - other)) {
    const [look, words] = laneLook(name, stop);
    if (look !== runs.at(-1)?.look || words !== runs.at(-1)?.words) runs.push({ look, words, step: stops[stop].step });
  }
  const piece = (look, words, step, end) =>
    Object.assign(place(element("span", look, element("small", "", words)), step, end), { title: words });
  const pieces = runs.map(
    ({ look, words, step }, at) => look && piece(look, words, step, runs[at + 1]?.step ?? lastStep + 1),
  );
  const notches = late.map(([step, value]) => piece(`late ${hueOf(value)}`, texts[value], step, step + 1));
  const label = element("b", "", element("bdi", "", texts[name]), element("span"));
  return [label, element("div", "", ...pieces, ...notches)];
}

const lanes = busiest.filter(({ name }) => tracks.has(name));

function drawLanes() {
  if (!lanes.length) return;
  const scope =
    names.length > lanes.length && lanes.length === LANES ? `, for the ${LANES} names with the most events` : "";
  const heading = isUsed(telling) ? attributes[telling] : "holder";
  const rows = lanes.flatMap(lane);
  const note = lanes.some(({ late }) => late.length) && element("em", "", "came late, after a value with a later date");
  byId("lanes").append(element("p", "", heading + scope, note), ...rows, element("i", "playhead"));
}

/** A lane's label says what it shows at the playhead, which a narrow piece has no room for. */
function labelLanes(stop) {
  all(byId("lanes"), "b span").forEach((node, at) => {
    const late = lanes[at].late.find(([step]) => step === stops[stop].step);
    node.textContent = `${laneLook(lanes[at].name, stop)[1] ?? ""}${late ? `; ${texts[late[1]]} came late` : ""}`;
  });
}

function drawMarks() {
  const broken = stops.filter((stop) => stop.broke);
  byId("marks").append(...broken.map(({ step }) => place(element("i"), step + 1, step + 1)));
}

// The board: places with who and what is in them, or a table.

const isSpatial = (isUsed(LOCATION) || isUsed(HELD_BY)) && names.length <= NAMES_IN_CARDS;
const showsPlaces = isSpatial && new Set(changesOf(LOCATION).map(({ value }) => value)).size <= PLACE_CARDS;
const visits = showsPlaces ? changesOf(LOCATION).sort((one, other) => one.stop - other.stop) : [];
const places = [...new Set(visits.map(({ value }) => value))];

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
    const look = `place ${value === null ? "nowhere" : hueOf(value)}${here.length ? "" : " vacant"}`;
    return element("div", look, heading, here.length > 0 && element("ul", "", ...here.map(occupant)));
  });
  return element("div", "places", ...cards);
}

/** In a log of cases it leads to the case's history. */
function nameOf({ name }) {
  const node = element(byId("histories") ? "button" : "span", "name", texts[name]);
  if (byId("histories")) node.dataset.case = texts[name];
  return node;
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
    return element("tr", "", heading([nameOf(row), deadTag(row)], "row"), ...cells);
  };
  const titles = [
    names.length > FEW_NAMES ? "name, latest change first" : "name",
    ...columns.map((attribute) => attributes[attribute]),
  ];
  const head = element("tr", "", ...titles.map((title) => heading([title], "col")));
  return element("table", "", element("thead", "", head), element("tbody", "", ...rows.map(line)));
}

const tableColumns = [...(showsPlaces ? [] : [LOCATION, HELD_BY, INVENTORY].filter(isUsed)), ...ownAttributes];
tableColumns.sort((one, other) => (other === telling) - (one === telling));

function notFound(wanted) {
  const later = names.find((name) => hasAll(texts[name], wanted));
  if (later !== undefined) return `Nothing is known of ${texts[later]} at this step.`;
  if (!namesLeftOut) return "Nothing matches at this step.";
  const advice = byId("histories") ? " Try “Find a case”, above." : "";
  return `None of the names followed here matches, but ${figure(namesLeftOut)} others were left out.${advice}`;
}

function drawBoard(stop) {
  const wanted = patternsOf(byId("find").value);
  const words = ({ name, cells }) =>
    [name, ...cells.flatMap((cell) => cell?.items ?? cell)].map((text) => texts[text]).join(" ");
  const rows = stateAt(stop).filter((row) => !wanted.length || hasAll(words(row), wanted));
  const listed = showsPlaces ? rows.filter(({ cells }) => ownAttributes.some((key) => cells[key] !== undefined)) : rows;
  if (names.length > FEW_NAMES) listed.sort((one, other) => other.latest - one.latest);
  const parts = [
    showsPlaces && placeCards(rows, wanted.length > 0),
    listed.length > 0 && table(listed.slice(0, ROWS), tableColumns),
    listed.length > ROWS && element("p", "faint", `“Find” reaches ${figure(listed.length - ROWS)} more.`),
    !rows.length && element("p", "faint", wanted.length ? notFound(wanted) : "Nothing is known yet."),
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
  labelLanes(current);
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
