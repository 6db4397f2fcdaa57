// The list of cases, and the history of one. Whatever has `data-narrow` narrows the list, and `data-case` opens a case.

const { activities, sources, runs, cases: rows, details, total } = JSON.parse(byId("case-data").textContent);
const BOUNDARY = -1;
const PAGE = 50;
const EVENTS = 500;
const CHIPS = 8;

/** Undoes the differences that a column is stored as. */
function summed(differences, length) {
  let sum = 0;
  return Array.from({ length }, (_, at) =>
    differences && differences[at] !== null ? (sum += differences[at] ?? 0) : null,
  );
}

function eventsOf(values, columns) {
  const [steps, lines, times, files] = columns.map((column) => summed(column, values.length));
  const origin = (at) => [sources[files[at]], lines[at]].filter((part) => part != null).join(":");
  return values.map((value, at) => ({
    value,
    step: steps[at],
    time: times[at],
    origin: origin(at),
    hasLine: lines[at] !== null,
  }));
}

const cases = rows.map(([name, variant, standing, score, columns], number) => {
  const run = runs[variant];
  const times = summed(columns[2], run.length);
  const span = times[0] === null || times.at(-1) === null ? null : times.at(-1) - times[0];
  return { name, run, variant, standing, score, columns, number, span };
});

const chip = (activity) => element("span", `value hue-${activity % 8}`, activities[activity]);
const tallyOf = (run) => run.toSorted((one, other) => one - other).join();
const bounded = (run) => `,${[BOUNDARY, ...run, BOUNDARY]},`;

// One case's history.

/** The values of other attributes go with the event from the same line, or else take their own place in time. */
function historyOf({ run, columns, number }) {
  let events = eventsOf(run, columns).map((event) => ({ ...event, activity: event.value, notes: [] }));
  const rowOf = ({ origin, time, step, hasLine }) => (hasLine ? `${origin} ${time}` : step);
  const isBefore = (one, other) =>
    one.time === null || other.time === null || one.time === other.time ? one.step < other.step : one.time < other.time;
  for (const { attribute, texts, tracks } of details.filter(({ tracks }) => tracks[number])) {
    const byRow = new Map(
      events.flatMap((event) => [
        [rowOf(event), event],
        [event.step, event],
      ]),
    );
    const merged = [];
    let next = 0;
    for (const detail of eventsOf(...tracks[number])) {
      const note = [attribute, texts[detail.value]];
      if ((byRow.get(detail.step) ?? byRow.get(rowOf(detail)))?.notes.push(note)) continue;
      while (next < events.length && isBefore(events[next], detail)) merged.push(events[next++]);
      merged.push({ ...detail, notes: [note] });
    }
    events = merged.concat(events.slice(next));
  }
  return events;
}

function drawHistory(chosen) {
  const events = historyOf(chosen);
  const isTimed = events.some(({ time }) => time !== null);
  const waits = events.map(({ time }, at) =>
    time === null || events[at - 1]?.time == null ? null : time - events[at - 1].time,
  );
  const longest = waits.reduce((most, wait) => Math.max(most, wait), 1);
  const note = ([attribute, value]) => element("span", "detail", `${attribute} `, element("b", "", value));
  const item = ({ activity, notes, time, origin, step }, at) =>
    element(
      "li",
      "",
      element("p", "what", activity !== undefined && chip(activity), ...notes.map(note)),
      waits[at] !== null &&
        element(
          "p",
          "wait",
          `+${duration(waits[at])}`,
          styled(element("i"), { width: `${(100 * waits[at]) / longest}%` }),
        ),
      element(
        "p",
        "origin",
        isTimed &&
          element(
            "time",
            "",
            time === null ? "no time" : `${new Date(1000 * time).toISOString().slice(0, 19).replace("T", " ")} UTC`,
          ),
        element("bdi", "", origin),
        element("span", "", `step ${figure(step)}`),
      ),
    );
  const verdict = all(document, "#unusual li").find(
    (node) => node.querySelector("button").dataset.case === chosen.name,
  );
  const alike = cases.length === total && cases.filter(({ variant }) => variant === chosen.variant).length - 1;
  const facts = [
    counted(chosen.run.length, "event"),
    chosen.span > 0 && `over ${duration(chosen.span)}`,
    alike !== false && (alike ? `the same run as ${counted(alike, "other case")}` : "no other case has this run"),
  ];
  const [list, more] = [element("ol"), element("button", "extend", "Show later events")];
  const extend = () => {
    const first = list.children.length;
    list.append(...events.slice(first, first + EVENTS).map((event, at) => item(event, first + at)));
    more.hidden = list.children.length === events.length;
  };
  more.addEventListener("click", extend);
  extend();
  byId("history").replaceChildren(
    element("h4", "", chosen.name),
    element("p", "faint", facts.filter(Boolean).join(" · ")),
    verdict ? element("p", "note", verdict.querySelector(".why").textContent) : "",
    list,
    more,
  );
  byId("history").scrollTop = 0;
}

function markOnGrid({ name, run }) {
  const cells = all(document, "#grid [data-tally]");
  if (!cells.length) return;
  const visited = new Set(
    run.slice(0, Number(byId("grid").dataset.columns)).map((_, at) => tallyOf(run.slice(0, at + 1))),
  );
  for (const cell of cells) cell.classList.toggle("visited", visited.has(cell.dataset.tally));
  byId("traced").textContent = name;
}

// The list.

const ORDERS = {
  first: () => 0,
  events: (one, other) => other.run.length - one.run.length,
  span: (one, other) => (other.span ?? -1) - (one.span ?? -1),
  score: (one, other) => other.score - one.score,
};

let narrowing = null;
let current = null;
let found = [];

function open(chosen) {
  current = chosen;
  for (const button of all(byId("case-list"), "[data-number]")) {
    button.setAttribute("aria-current", Number(button.dataset.number) === chosen?.number);
  }
  if (!chosen) return byId("history").replaceChildren();
  drawHistory(chosen);
  markOnGrid(chosen);
}

function entry(one) {
  const more = one.run.length > CHIPS && element("span", "faint", `and ${figure(one.run.length - CHIPS)} more`);
  const size = element("span", "faint", counted(one.run.length, "event"), one.span > 0 && ` · ${duration(one.span)}`);
  const button = element(
    "button",
    "",
    element("b", "", one.name),
    size,
    element("span", "run", ...one.run.slice(0, CHIPS).map(chip), more),
  );
  button.dataset.number = one.number;
  return element("li", "", button);
}

function extendList() {
  const list = byId("case-list");
  list.append(...found.slice(list.children.length, list.children.length + PAGE).map(entry));
  byId("more-cases").hidden = list.children.length === found.length;
}

/** Cases with the words in their names come before those that have them among their activities and values. */
function drawList(wanted) {
  const typed = byId("case-search").value.trim();
  const patterns = patternsOf(typed);
  const values = ({ number }) =>
    details.flatMap(({ texts, tracks }) => tracks[number]?.[0].map((value) => texts[value]) ?? []);
  const words = (one) =>
    (one.words ??= [...new Set([one.name, ...one.run.map((activity) => activities[activity]), ...values(one)])].join(
      " ",
    ));
  const rank = ({ name }) => (name.toLowerCase() === typed.toLowerCase() ? 0 : hasAll(name, patterns) ? 1 : 2);
  const kept = cases.filter((one) => (narrowing?.keeps(one) ?? true) && (!typed || hasAll(words(one), patterns)));
  const ranked = Map.groupBy(kept.sort(ORDERS[byId("case-order").value]), rank);
  found = [0, 1, 2].flatMap((place) => ranked.get(place) ?? []);
  byId("case-count").value =
    `${figure(found.length)} of ${counted(cases.length, "case")}${cases.length < total ? " on this page" : ""}`;
  byId("narrowing").hidden = !narrowing;
  byId("narrowing").querySelector("span").textContent = narrowing?.words;
  byId("no-case").hidden = found.length > 0;
  byId("case-list").replaceChildren();
  byId("case-list").parentElement.scrollTop = 0;
  extendList();
  open(wanted ?? found[0]);
}

function narrowingOf(node) {
  const { narrow, through, standing, tally, variant } = node.dataset;
  const size = tally?.split(",").length;
  if (variant) return { words: narrow, keeps: (one) => one.variant === Number(variant) };
  if (through) return { words: narrow, keeps: ({ run }) => bounded(run).includes(`,${through},`) };
  if (tally)
    return {
      words: node.querySelector("title").textContent,
      keeps: ({ run }) => tallyOf(run.slice(0, size)) === tally,
    };
  return { words: narrow, keeps: (one) => one.standing === Number(standing) };
}

document.addEventListener("click", ({ target }) => {
  const node = target.closest("[data-narrow], [data-case], [data-number]");
  const asked = node?.dataset;
  if (!asked) return;
  if (asked.number) {
    open(cases[asked.number]);
    return byId("history").scrollIntoView({ block: "nearest" });
  }
  narrowing = "narrow" in asked ? narrowingOf(node) : null;
  byId("case-search").value = asked.case ?? "";
  drawList();
  byId("histories").scrollIntoView();
  byId("histories").querySelector("h2").focus({ preventScroll: true });
});
byId("narrowing")
  .querySelector("button")
  .addEventListener("click", () => {
    narrowing = null;
    drawList(current);
  });
byId("more-cases").addEventListener("click", extendList);
for (const id of ["case-search", "case-order"]) byId(id).addEventListener("input", () => drawList());

/** A graph shrinks only so far that its words can be read, and then scrolls, from where the runs start. */
function fitGraphs() {
  for (const graph of all(document, ".graph")) {
    const { width } = graph.viewBox.baseVal;
    graph.style.minWidth = `${0.8 * width}px`;
    graph.parentElement.scrollLeft =
      (graph.dataset.start / width) * graph.clientWidth - graph.parentElement.clientWidth / 2;
  }
}

byId("paths").addEventListener("input", fitGraphs);
fitGraphs();
drawList();
