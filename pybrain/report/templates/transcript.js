// One speaker and some words narrow a transcript: its lines, its recap, its map and its counts.

const MAP_BARS = 120;
const DISTANCES = 12;
const CONTEXT = [3, 8];
const FEW_ATTEMPTS = 30;
const HIGHLIGHTS = 3000;
const FOUND = new Highlight();
CSS.highlights.set("found", FOUND);

function rowOf(node) {
  const { by, to } = node.dataset;
  const has = (look) => node.classList.contains(look);
  return {
    node,
    by,
    number: Number(node.firstElementChild.textContent),
    words: node.querySelector("p").firstChild,
    to: to && Number(to),
    isIntent: has("intent"),
    isStrong: has("strong"),
    isExcluded: node.closest("details") !== null,
  };
}

function highlight(texts, patterns) {
  const ranges = [];
  for (const text of texts) {
    if (ranges.length > HIGHLIGHTS) break;
    for (const { index, 0: word } of patterns.flatMap((pattern) => [...text.data.matchAll(pattern)])) {
      const ends = { startContainer: text, startOffset: index, endContainer: text, endOffset: index + word.length };
      ranges.push(new StaticRange(ends));
      FOUND.add(ranges.at(-1));
    }
  }
  return ranges;
}

function histogram(links) {
  const reach = ({ number, to }) => Math.min(to - number, DISTANCES);
  const bars = Array.from({ length: links.reduce((most, link) => Math.max(most, reach(link)), 5) }, (_, at) =>
    links.filter((link) => reach(link) === at + 1),
  );
  const tallest = Math.max(1, ...bars.map((bar) => bar.length));
  return bars.map((bar, at) => {
    const strong = bar.filter((link) => link.isStrong).length;
    const piece = (look, count) => styled(element("i", look), { height: `${(8 * count) / tallest}rem` });
    const column = element(
      "li",
      "",
      element("b", "", figure(bar.length)),
      piece("soft", bar.length - strong),
      piece("", strong),
    );
    column.append(element("span", "", at + 1 === DISTANCES ? `${DISTANCES}+` : `${at + 1}`));
    return Object.assign(column, { title: `${strong} strong and ${bar.length - strong} weak` });
  });
}

function coverage(intents) {
  const groups = [...Map.groupBy(intents, ({ by }) => by)].sort(([, one], [, other]) => other.length - one.length);
  return groups.map(([, theirs]) => {
    const linked = theirs.filter(({ to }) => to).length;
    const piece = (look, count) => styled(element("i", look), { width: `${(100 * count) / groups[0][1].length}%` });
    return element(
      "tr",
      "",
      Object.assign(element("th", "", theirs[0].node.querySelector("b").textContent), { scope: "row" }),
      element("td", "", element("span", "stack", piece("", linked), piece("soft", theirs.length - linked))),
      element("td", "figure", `${figure(linked)} of ${figure(theirs.length)}`),
    );
  });
}

/** Narrows a recap to the items that `fits` takes, by their speaker and their words. */
function narrowRecap(recap, fits, isNarrowed) {
  for (const item of all(recap, "[data-by]")) {
    item.hidden = !fits(
      item.dataset.by,
      all(item, "q")
        .map((quote) => quote.textContent)
        .join(" "),
    );
  }
  const attempts = all(recap, ".attempt:not([hidden])").length;
  for (const group of all(recap, ".scene, .aside")) {
    const count = all(group, "[data-by]:not([hidden])").length;
    group.querySelector(".count").textContent = counted(count, group.dataset.noun);
    if (group.matches(".aside")) {
      group.querySelector(".none").hidden = count > 0;
    } else {
      group.hidden = isNarrowed && !count;
      group.open = count > 0 && (isNarrowed || attempts <= FEW_ATTEMPTS);
    }
  }
  recap.querySelector(".scenes > .none").hidden = attempts > 0;
  recap.querySelector("output").value = counted(attempts, "attempt");
}

function operate(transcript) {
  const part = (selector) => transcript.querySelector(selector);
  const recap = byId(`${transcript.id}-recap`);
  const filters = [transcript, recap].filter(Boolean).map((root) => root.querySelector(".filter"));
  const [speaker, search, pane] = [part("select"), part("[type=search]"), part(".lines")];
  const rows = all(pane, "li").map(rowOf);
  const numbered = new Map(rows.map((row) => [row.number, row]));
  const stretch = Math.ceil(Number(transcript.dataset.lines) / MAP_BARS);
  let ranges = [];

  /** A thread runs through the visible rows from each intent to its answer. */
  function drawThreads() {
    let reach = -1;
    for (const { node, number, to } of rows.filter(({ node }) => !node.hidden)) {
      node.classList.toggle("above", number <= reach);
      if (numbered.get(to)?.node.hidden === false) reach = Math.max(reach, to);
      node.classList.toggle("below", number < reach);
    }
  }

  function drawMap(marked, noun) {
    const stretchOf = ({ number }) => Math.floor(number / stretch);
    const [every, theirs] = [Map.groupBy(rows, stretchOf), Map.groupBy(marked, stretchOf)];
    const highest = Math.max(1, ...[...theirs.values()].map((some) => some.length));
    const bars = Array.from({ length: Math.ceil(transcript.dataset.lines / stretch) }, (_, at) => {
      const [here, count] = [every.get(at) ?? [], theirs.get(at)?.length ?? 0];
      const isExcluded = 2 * here.filter((row) => row.isExcluded).length > here.length;
      const bar = element(
        "span",
        isExcluded && "excluded",
        styled(element("i"), { height: `${(100 * count) / highest}%` }),
      );
      bar.title = `${counted(count, noun)} from line ${at * stretch}`;
      bar.addEventListener("click", () => {
        const row = theirs.get(at)?.[0] ?? here.find(({ node }) => !node.hidden);
        if (row) bringUp([row]);
      });
      return bar;
    });
    part(".map").replaceChildren(...bars);
    part(".marked").textContent = `${noun}s`;
  }

  function narrow() {
    const [patterns, view] = [patternsOf(search.value), part(".choices :checked").value];
    const isNarrowed = speaker.value !== "" || patterns.length > 0;
    const fits = (by, text) => [by, ""].includes(speaker.value) && hasAll(text, patterns);
    // An intent counts if the words are in it or in its answer. A speaker's lines come with the answers that they got.
    const answer = (row) => numbered.get(row.to);
    const inView = {
      all: () => true,
      attempts: (row) => row.isStrong,
      linked: (row) => row.to,
      open: (row) => !row.to,
    }[view];
    const intents = rows.filter(
      (row) => row.isIntent && inView(row) && fits(row.by, `${row.words.data} ${answer(row)?.words.data ?? ""}`),
    );
    const found = view === "all" ? rows.filter((row) => fits(row.by, row.words.data)) : intents;
    const links = intents.filter(({ to }) => to);
    const shown = new Set([...found, ...intents, ...links.map(answer)]);

    for (const row of rows) {
      row.node.hidden = !shown.has(row);
      row.node.classList.remove("context", "cited", "pinned");
    }
    for (const passage of all(pane, "details")) {
      const count = all(passage, "li:not([hidden])").length;
      Object.assign(passage, { hidden: !count, open: isNarrowed || count <= 4 });
    }
    drawThreads();
    const mapsLinks = view === "all" && !isNarrowed;
    const noun = { all: "line", attempts: "attempt", linked: "link", open: "unanswered intent" }[view];
    drawMap(mapsLinks ? links : found, mapsLinks ? "link" : noun);
    part("output").value = counted(found.length, noun);
    part(".linked").replaceChildren(
      element("b", "", figure(links.length)),
      ` of ${counted(intents.length, "intent")} linked`,
    );
    part(".histogram").replaceChildren(...histogram(links));
    part(".tally tbody").replaceChildren(...coverage(intents));
    part(".pair").hidden = !intents.length;
    part(".lines > .none").hidden = found.length > 0;
    pane.scrollTop = 0;

    if (recap) narrowRecap(recap, fits, isNarrowed);
    const quotes = recap ? all(recap, "[data-by]:not([hidden]) q").map((quote) => quote.firstChild) : [];
    for (const range of ranges) FOUND.delete(range);
    const said = rows.filter((row) => shown.has(row)).map(({ words }) => words);
    ranges = [said, quotes.filter(Boolean)].flatMap((texts) => highlight(texts, patterns));
  }

  /** Marks a row, or both ends of a link. If those are too far apart to be seen together, the first is pinned. */
  function bringUp(ends) {
    for (const node of all(pane, ".cited, .pinned")) node.classList.remove("cited", "pinned");
    const [first, last] = [ends[0].node, ends.at(-1).node];
    for (const node of [first, last]) {
      node.classList.add("cited");
      node.closest("details")?.setAttribute("open", "");
    }
    const top = (node) => node.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    pane.scrollIntoView({ block: "nearest" });
    if (first === last) {
      pane.scrollTop += top(first) - pane.clientHeight / 4;
    } else if (top(last) + last.offsetHeight - top(first) <= pane.clientHeight) {
      for (const node of [last, first]) node.scrollIntoView({ block: "nearest" });
    } else {
      first.classList.add("pinned");
      pane.scrollTop += top(last) - first.offsetHeight;
    }
  }

  /** Shows the lines around one, whatever the filter hides. */
  function reveal({ number }) {
    for (let near = number - CONTEXT[0]; near <= number + CONTEXT[1]; near++) {
      const node = numbered.get(near)?.node;
      if (!node?.hidden) continue;
      node.classList.toggle("context", near !== number);
      node.hidden = false;
      node.closest("details")?.removeAttribute("hidden");
    }
    part(".lines > .none").hidden = true;
    drawThreads();
  }

  function follow(event) {
    const link = event.target.closest("a");
    const number = link ? link.hash.split("-")[1] : event.target.closest("li > small")?.textContent;
    const target = numbered.get(Number(number));
    if (!target && !link) return;
    event.preventDefault();
    if (!target) return;
    const origin = link && rows.find(({ node }) => node.contains(link));
    if (!origin || target.node.hidden) reveal(target);
    bringUp(origin ? [origin, target].sort((one, other) => one.number - other.number) : [target]);
  }

  for (const filter of filters) {
    filter.hidden = false;
    filter.addEventListener("input", ({ target }) => {
      for (const other of filters) {
        const twin = other.querySelector(target.localName);
        if (twin !== target) twin.value = target.value;
      }
      narrow();
    });
  }
  part(".choices").addEventListener("input", narrow);
  for (const root of [pane, recap]) root?.addEventListener("click", follow);
  for (const type of ["wheel", "touchmove", "keydown"]) {
    pane.addEventListener(type, () => part(".pinned")?.classList.remove("pinned"), { passive: true });
  }
  narrow();
}

all(document, ".transcript").forEach(operate);
