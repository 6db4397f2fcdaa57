// Users' text reaches the document only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const all = (root, selector) => [...root.querySelectorAll(selector)];
const figure = (number) => number.toLocaleString("en");
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const collator = new Intl.Collator("en", { numeric: true });

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function styled(node, style) {
  Object.assign(node.style, style);
  return node;
}

/** A pattern for each word that was typed. Capitals and the shape of an apostrophe do not count. */
function patternsOf(typed) {
  const words = typed.split(/\s+/).filter(Boolean);
  const literal = (word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/['’]/g, "['’]");
  return words.map((word) => new RegExp(literal(word), "giu"));
}

const hasAll = (text, patterns) => patterns.every((pattern) => text.search(pattern) >= 0);

/** In the largest unit that it fills, as `duration` in text.py gives it. */
function duration(seconds) {
  const [size, unit] = [
    [86_400, "d"],
    [3600, "h"],
    [60, "min"],
  ].find(([size]) => seconds >= size) ?? [1, "s"];
  const digits = Number(size > 1 && seconds < 9.95 * size);
  return `${(seconds / size).toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })} ${unit}`;
}
