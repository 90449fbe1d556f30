// The totals, the lists and the search. This part comes last, and starts the drawing.

const MOST_ROWS = 100;
const MOST_FOUND = 40;
const MOST_BREAKS = 8;

const meter = (share) => html("span", { class: "meter", style: `--share:${100 * Math.min(share, 1)}%` });
const savedShare = (row) => 1 - row.served / Math.max(row.baseline, 1);
const percent = (share) => `${Math.round(100 * share)}%`;
const rest = (total, shown, command) => total > shown && quiet(`${numbers.format(total - shown)} more: git codegraph ${command}`);
const show = (id, rows, otherwise) => byId(id).replaceChildren(...(rows.some(Boolean) ? rows.filter(Boolean) : [quiet(otherwise)]));

function row({ name, aside, detail, share, path, line }) {
  return html(
    path ? "button" : "div",
    path ? { class: "row", click: () => reveal(path, line) } : { class: "row" },
    html("span", { class: "name" }, name),
    html("span", { class: "quiet" }, aside),
    detail && html("span", { class: "quiet detail" }, detail),
    share !== undefined && meter(share),
  );
}

function symbolRow(symbol, aside, more = {}) {
  const detail = [`${symbol.path}:${symbol.start_line}`, symbol.doubt].filter(Boolean).join(" · ");
  return row({ name: symbol.qualified_name, aside, detail, path: symbol.path, line: symbol.start_line, ...more });
}

function drawTotals() {
  document.title = byId("title").textContent = report.path === "." ? data.title : `${data.title}/${report.path}`;
  const languages = report.languages.filter((language) => language.lines * 100 >= report.lines);
  const left = report.other_files > 0 && `${counted(report.other_files, "file")} of tests, generated or vendored code not counted`;
  byId("languages").textContent = [...languages.map((each) => `${each.name} ${percent(each.lines / (report.lines || 1))}`), left].filter(Boolean).join(" · ");
  const totals = [
    [report.files, "file"], [report.lines, "line"], [report.symbols, "symbol"], [report.import_cycles.length, "import cycle"],
    [audit.proven.total, "proven unused symbol"], [audit.clones.total, "clone group"],
  ];
  const tile = ([count, noun]) => html("div", { class: "card" }, html("span", { class: "figure" }, numbers.format(count)), quiet(count === 1 ? noun : `${noun}s`));
  byId("totals").append(...totals.map(tile));
  const warnings = [...report.warnings, ...audit.warnings].map((warning) => `Warning: ${warning}`).join("\n");
  Object.assign(byId("warnings"), { textContent: warnings, hidden: !warnings });
}

function drawAudit() {
  const finding = (each) => [symbolRow(each, `${each.kind}, ${counted(each.end_line - each.start_line + 1, "line")}`)];
  const hotspot = (spot) => [
    symbolRow(spot, `${spot.branches} branches, ${counted(spot.callers, "caller")}, ${counted(spot.commits, "commit")}`, {
      share: spot.score / audit.hotspots.items[0].score,
    }),
  ];
  const clones = (group) => [
    html("h3", {}, `${group.symbols.length} × ${counted(group.lines, "line")}, ${group.exact ? "exact" : "renamed"}`),
    ...group.symbols.slice(0, MOST_BREAKS).map((each) => symbolRow(each, "")),
  ];
  const parts = [["hotspots", "Hotspots", hotspot], ["proven", "Proven unused", finding], ["uncertain", "Perhaps unused", finding],
    ["exports", "Needless exports", finding], ["clones", "Clones", clones]];
  const tabs = parts.map(([part, title, rows]) => {
    const { total, items } = audit[part];
    const click = () => {
      tabs.forEach((other) => other.setAttribute("aria-selected", other === tab));
      show("findings", [...items.flatMap(rows), rest(total, items.length, `audit --only ${part} --limit ${total}`)], "None.");
      byId("findings").scrollTop = 0;
    };
    const tab = html("button", { role: "tab", click }, `${title} ${numbers.format(total)}`);
    return tab;
  });
  byId("tabs").append(...tabs);
  tabs[Math.max(parts.findIndex(([part]) => audit[part].total > 0), 0)].click();
}

// The folder of both ends is written once.
function edgeRow({ from, to }) {
  let length = 0;
  for (let at = 0; at < Math.min(from.length, to.length) - 2 && from[at] === to[at]; at++) if (from[at] === "/") length = at + 1;
  const folder = length > 0 && html("span", { class: "quiet" }, `${from.slice(0, length)} `);
  return html("div", { class: "edge name" }, folder, from.slice(length), html("b", {}, " → "), to.slice(length));
}

function drawCycles() {
  const cycle = (noun) => ({ members, breaks }) => [
    html("h3", { title: members.join("\n") }, `${counted(members.length, noun)} in a cycle · to break it, remove ${counted(breaks.length, "edge")}`),
    ...breaks.slice(0, MOST_BREAKS).map(edgeRow),
    rest(breaks.length, MOST_BREAKS, "report --json"),
  ];
  const ofFolders = report.unit_cycles.filter((each) => !report.import_cycles.length || each.members.some((name) => /[/*]$/.test(name)));
  show("cycles", [...report.import_cycles.slice(0, MOST_ROWS).flatMap(cycle("file")), ...ofFolders.flatMap(cycle("part"))], "There are none.");
}

function drawEntries() {
  const group = (title, items, describe) =>
    items.length ? [html("h3", {}, title), ...items.slice(0, MOST_ROWS).map(describe), rest(items.length, MOST_ROWS, "report --json")] : [];
  const rows = [
    ...group("Programs", report.entry_points, (path) => row({ name: path, path })),
    ...group("Busiest events", report.events, (event) => symbolRow(event, `${counted(event.emitters, "emitter")}, ${counted(event.listeners, "listener")}`)),
    ...group("Routes", report.routes, (route) => row({ name: route.name, aside: `${route.path}:${route.start_line}`, path: route.path, line: route.start_line })),
    ...group("Autoloads", report.autoloads, (name) => row({ name })),
  ];
  show("entries", rows, "No program, route, event or autoload was found.");
  if (!rows.length) ["entries", "savings"].forEach((id) => byId(id).parentElement.classList.add("wide"));
}

function drawSavings() {
  const verdict = (each) => `${percent(Math.abs(savedShare(each)))} ${savedShare(each) < 0 ? "more" : "saved"}`;
  const compared = (each) => `${numbers.format(each.served)} tokens against ${numbers.format(each.baseline)}`;
  const rows = savings.operations.filter((each) => each.baseline !== null).map((each) => row({
    name: each.operation, aside: verdict(each), share: Math.max(savedShare(each), 0),
    detail: `${counted(each.calls, "call")}: ${compared(each)} for ${each.against}`,
  }));
  const source = savings.sampled ? "on a sample of this repository" : "in the answers that were logged";
  const total = html("div", { class: "row" }, html("span", { class: "figure" }, verdict(savings)), html("span", { class: "quiet detail" }, `${compared(savings)}, ${source}`));
  show("savings", rows.length ? [total, ...rows] : [], "There is nothing to measure.");
}

function find(typed) {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.toLowerCase().includes(word));
  const closeness = (name) => (name.toLowerCase().split(/[.:/]/).includes(words.at(-1)) ? 1 : 0) + (name.toLowerCase().endsWith(words.at(-1)) ? 1 : 0);
  const found = [
    ...symbols.filter((each) => matches(each.name)).map((each) => ({
      name: each.name, aside: `${each.kind}, ${counted(each.uses, "use")}`, detail: `${each.file.path}:${each.start}`, path: each.file.path, line: each.start, uses: each.uses,
    })),
    ...files.filter((each) => matches(each.path)).map(({ path, lines }) => ({ name: path, aside: counted(lines, "line"), path, uses: -1 })),
  ];
  found.forEach((each) => (each.closeness = closeness(each.name)));
  found.sort((a, b) => b.closeness - a.closeness || b.uses - a.uses);
  const omitted = data.symbols_omitted > 0 && quiet(`This page leaves out the ${counted(data.symbols_omitted, "symbol")} that are used least; git codegraph search has all.`);
  show("found", [...found.slice(0, MOST_FOUND).map(row), !found.length && quiet("Nothing has that name."), rest(found.length, MOST_FOUND, "search"), omitted]);
}

function prepareSearch() {
  const [search, found] = [byId("search"), byId("found")];
  search.addEventListener("input", () => {
    found.hidden = !search.value.trim();
    if (!found.hidden) find(search.value);
  });
  search.addEventListener("keydown", (event) => event.key === "Enter" && !found.hidden && found.querySelector("button")?.click());
  addEventListener("click", (event) => (found.hidden = event.target !== search || !search.value.trim()));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
}

drawTotals();
drawMap();
drawWheel();
show("hubs", report.hubs.map((hub) => symbolRow(hub, `${counted(hub.uses, "use")} in ${counted(hub.files, "file")}`, { share: hub.files / report.hubs[0].files })), "No file uses another.");
drawAudit();
drawCycles();
drawEntries();
drawSavings();
prepareSearch();
