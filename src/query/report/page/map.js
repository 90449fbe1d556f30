// The map: folders, files and symbols as nested boxes whose areas are their lines.

const HEADING = 18;
const LETTER = 6.9;
const MOST_IN_LEGEND = 6;
const MAP_HINT = "Area is lines. Click to zoom in, down to a file's symbols; Escape zooms out.";
let mapRoot, mapFocus, chosenSymbol;
const fileNodes = new Map();

const isNearlyAll = (node) => !node.file && node.lines > 0.95 * mapRoot.lines;

function plantTree() {
  const folder = (name, parent) => ({ name, parent, lines: 0, named: new Map(), children: [] });
  mapRoot = folder(data.title);
  fileNodes.clear();
  for (const file of files.filter((each) => each.part === "product" || byId("everything").checked)) {
    let node = mapRoot;
    for (const step of file.path.split("/")) {
      if (!node.named.has(step)) node.children.push(node.named.set(step, folder(step, node)).get(step));
      node = node.named.get(step);
    }
    const cluster = file.part === "product" ? unitOf(file.path)?.cluster : undefined;
    fileNodes.set(file.path, Object.assign(node, { file }));
    for (; node; node = node.parent) {
      node.lines += Math.max(file.lines, 1);
      // A folder has the colour of its longest file.
      if (!(node.longest >= file.lines)) Object.assign(node, { longest: file.lines, cluster });
    }
  }
  // A folder that holds nearly all is where a reader starts.
  for (mapFocus = mapRoot; mapFocus.children.some(isNearlyAll); ) mapFocus = mapFocus.children.find(isNearlyAll);
}

// A chain of folders that hold nothing else is one box.
function inside(node) {
  return node.children.length === 1 && !node.children[0].file && !node.file ? inside(node.children[0]) : node;
}

function trailOf(node) {
  return node ? [...trailOf(node.parent), node] : [];
}

function childrenOf(node) {
  if (node.file && !node.children.length) {
    const open = [node];
    for (const symbol of node.file.symbols) {
      while (open.at(-1).symbol?.end < symbol.end) open.pop();
      const parent = open.at(-1);
      const name = parent.symbol && symbol.name.startsWith(parent.symbol.name) ? symbol.name.slice(parent.symbol.name.length) : symbol.name;
      const lines = symbol.end - symbol.start + 1;
      const child = { name: name.replace(/^[.:]+/, "") || symbol.name, parent, symbol, lines, cluster: node.cluster, children: [] };
      parent.children.push(child);
      open.push(child);
    }
  }
  return node.children.toSorted((a, b) => b.lines - a.lines);
}

// Lays rows along the shorter side, and ends each row where one more box would make it less square.
function* divide(nodes, x, y, width, height) {
  const scale = (width * height) / sum(nodes, (node) => node.lines);
  for (let first = 0; first < nodes.length; ) {
    const side = Math.min(width, height);
    const stretch = (area, last) =>
      Math.max((side ** 2 * nodes[first].lines * scale) / area ** 2, area ** 2 / (side ** 2 * nodes[last].lines * scale));
    let [last, area] = [first, nodes[first].lines * scale];
    while (last + 1 < nodes.length && stretch(area + nodes[last + 1].lines * scale, last + 1) <= stretch(area, last)) {
      area += nodes[++last].lines * scale;
    }
    const [depth, isColumn] = [area / side, width >= height];
    for (let along = 0; first <= last; first++) {
      const length = (nodes[first].lines * scale) / depth;
      yield isColumn ? [nodes[first], x, y + along, depth, length] : [nodes[first], x + along, y, length, depth];
      along += length;
    }
    [x, y, width, height] = isColumn ? [x + depth, y, width - depth, height] : [x, y + depth, width, height - depth];
  }
}

function describeBox(node) {
  const { symbol } = node;
  if (symbol) return `${symbol.kind} ${symbol.name} · ${symbol.file.path}:${symbol.start}-${symbol.end} · ${counted(symbol.uses, "use")}`;
  const path = trailOf(node).slice(1).map((each) => each.name).join("/");
  return [path, counted(node.file?.lines ?? node.lines, "line"), node.file?.language].filter(Boolean).join(" · ");
}

// A few letters and an ellipsis say nothing, so a file gives up its extension first, and then its name.
function caption(node, label, width) {
  const letters = (width - 9) / LETTER;
  const text = node.file && label.length > letters ? label.replace(/\.\w+$/, "") : label;
  return letters >= Math.min(text.length, 6) && html("span", {}, text);
}

function drawBoxes(into, parent, area, target) {
  for (const [outer, x, y, width, height] of divide(childrenOf(parent), ...area)) {
    if (width < 2.5 || height < 2.5) continue;
    const node = outer.symbol ? outer : inside(outer);
    // Where files are few, they have room for their symbols.
    const hasRoom = node.file ? !target && width > 140 && height > 4 * HEADING : width > 44 && height > 2.2 * HEADING;
    const isOpen = hasRoom && childrenOf(node).length > 0;
    const label = trailOf(node).slice(trailOf(outer).length - 1).map((each) => each.name).join("/");
    const colour = node.cluster === undefined ? "--hue:220;--saturation:8%" : `--hue:${clusterHue(node.cluster)};--saturation:58%`;
    const classes = ["box", isOpen && "open", (target ?? node).symbol && "symbol", node.symbol && node.symbol === chosenSymbol && "chosen"];
    const attributes = {
      class: classes.filter(Boolean).join(" "),
      style: `left:${x}px;top:${y}px;width:${width - 1.5}px;height:${height - 1.5}px;${colour}`,
      click: () => (target ?? node).symbol || zoom(target ?? node, node.symbol),
      mouseenter: () => (byId("pointed").textContent = describeBox(node)),
    };
    into.append(html(target || node.symbol ? "div" : "button", attributes, height > HEADING && caption(node, label, width)));
    if (isOpen) drawBoxes(into, node, [x + 3, y + HEADING, width - 6, height - HEADING - 3], target ?? node);
  }
}

function zoom(node, symbol) {
  [mapFocus, chosenSymbol] = [node, symbol];
  const [map, boxes] = [byId("map"), document.createDocumentFragment()];
  drawBoxes(boxes, node, [0, 0, map.clientWidth, map.clientHeight]);
  map.replaceChildren(boxes.childElementCount ? boxes : quiet(node.file ? "This page lists no symbol of this file." : "There are no source files here."));
  byId("trail").replaceChildren(...trailOf(node).map((each) => html("button", { click: () => zoom(each) }, each.name)));
  byId("pointed").textContent = symbol ? describeBox({ symbol }) : MAP_HINT;
}

function reveal(path, line) {
  if (!fileNodes.has(path)) {
    byId("everything").checked = true;
    plantTree();
  }
  const node = fileNodes.get(path);
  zoom(node ?? mapFocus, node?.file.symbols.findLast((symbol) => symbol.start <= line && line <= symbol.end));
  byId("map").parentElement.scrollIntoView({ block: "nearest" });
}

function drawLegend() {
  const clusters = Map.groupBy(report.units, (unit) => unit.cluster);
  const entries = [...clusters].filter(([, units]) => units.length > 1).slice(0, MOST_IN_LEGEND).map(([cluster, units]) =>
    html("span", { style: `--hue:${clusterHue(cluster)}`, title: units.map((unit) => unit.name).join("\n") }, `${short(units[0].name)} +${units.length - 1}`));
  byId("legend").append(...(entries.length ? ["Clusters of parts that use each other:", ...entries] : []));
}

function drawMap() {
  drawLegend();
  const replant = () => {
    plantTree();
    zoom(mapFocus);
  };
  byId("map").classList.toggle("small", report.files < 20);
  byId("everything").checked = report.files === 0;
  byId("everything").addEventListener("change", replant);
  byId("map").addEventListener("mouseleave", () => (byId("pointed").textContent = MAP_HINT));
  addEventListener("resize", () => zoom(mapFocus, chosenSymbol));
  addEventListener("keydown", (event) => event.key === "Escape" && event.target !== byId("search") && zoom(mapFocus.parent ?? mapRoot));
  replant();
}
