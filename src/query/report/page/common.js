// What all parts of the page share. Text from the repository only ever becomes a text node.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const { report, audit, savings } = data;
const files = data.files.map(([path, lines, language, part]) => ({ path, lines, language, part, symbols: [] }));
const symbols = data.symbols.map(([index, name, kind, start, end, uses]) => {
  const symbol = { file: files[index], name, kind, start, end, uses };
  symbol.file.symbols.push(symbol);
  return symbol;
});

const byId = (id) => document.getElementById(id);
const numbers = new Intl.NumberFormat("en");
const counted = (count, noun) => `${numbers.format(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS(byId("wheel").namespaceURI, tag), attributes, children);
const quiet = (text) => html("p", { class: "quiet" }, text);

// Red is left to the edges that close a cycle.
const HUES = [217, 158, 38, 272, 190, 88, 312, 20, 240, 128, 56];
const clusterHue = (cluster) => HUES[cluster % HUES.length];

// A unit is a file, a folder as `a/`, or what is left of a folder as `a/*`.
const unitsByName = new Map(report.units.map((unit) => [unit.name, unit]));
function unitOf(path) {
  let unit = unitsByName.get(path);
  for (const steps = path.split("/"); !unit && steps.pop() !== undefined; ) {
    const folder = steps.map((step) => `${step}/`).join("");
    unit = unitsByName.get(folder) ?? unitsByName.get(`${folder || "./"}*`);
  }
  return unit;
}

// The folder that most parts lie in, which their labels leave out.
const prefix = (report.units.map((unit) => unit.name).toSorted()[report.units.length >> 1] ?? "")
  .split("/").slice(0, -1).map((_, index, steps) => `${steps.slice(0, index + 1).join("/")}/`)
  .findLast((folder) => report.units.filter((unit) => unit.name.startsWith(folder) && unit.name !== folder).length >= report.units.length * 0.8) ?? "";
const short = (name) => (name.startsWith(prefix) && !["", "*"].includes(name.slice(prefix.length)) ? name.slice(prefix.length) : name);
