// The wheel: the units around a circle, cluster by cluster, and their dependencies across it.

// More edges than this hide each other. The lighter ones show when one of their units is pointed at.
const EDGES_AT_REST = 110;
const LONGEST_LABEL = 26;

function drawWheel() {
  const [wheel, note, units] = [byId("wheel"), byId("wheel-note"), report.units.filter((unit) => unit.uses + unit.used_by > 0)];
  if (!report.dependencies.length) {
    wheel.setAttribute("hidden", "");
    note.textContent = "No part depends on another.";
    return;
  }
  const isSparse = units.length <= 16;
  const radius = isSparse ? 135 : 215;
  wheel.setAttribute("viewBox", isSparse ? "-370 -175 740 350" : "-385 -375 770 750");
  const clusters = [...new Set(units.map((unit) => unit.cluster))];
  const slots = units.length + (isSparse ? 0 : clusters.length);
  const places = new Map(units.map((unit, index) => {
    const angle = ((index + (isSparse ? 0.5 : clusters.indexOf(unit.cluster) + 0.5)) / slots) * 2 * Math.PI - Math.PI / 2;
    return [unit.name, { unit, angle, x: Math.cos(angle) * radius, y: Math.sin(angle) * radius }];
  }));

  const breaks = new Set(report.unit_cycles.flatMap((cycle) => cycle.breaks).map((edge) => `${edge.from}\0${edge.to}`));
  const heaviest = report.dependencies[0].count;
  const edges = report.dependencies.map((edge, rank) => {
    const [from, to] = [places.get(edge.from), places.get(edge.to)];
    // Edges between neighbours stay near the rim, and those in opposite directions stay apart.
    const pull = 0.72 - (0.6 * Math.hypot(from.x - to.x, from.y - to.y)) / (2 * radius) + (edge.from < edge.to ? 0.06 : -0.06);
    const node = svg("path", {
      d: `M${from.x},${from.y}C${from.x * pull},${from.y * pull} ${to.x * pull},${to.y * pull} ${to.x},${to.y}`,
      class: breaks.has(`${edge.from}\0${edge.to}`) ? "break" : "",
      style: `--hue:${clusterHue(to.unit.cluster)};stroke-width:${0.8 + 6 * Math.sqrt(edge.count / heaviest)}`,
    });
    return { ...edge, node, isLight: rank >= EDGES_AT_REST };
  });

  const hint = [
    prefix && `Names are under ${prefix}.`,
    "An edge has the colour of the part that is used, and its width follows the references.",
    units.length < report.units.length && `Not drawn: ${counted(report.units.length - units.length, "part")} with no edge.`,
    breaks.size > 0 && "Dashed red edges close a cycle.",
    edges.length > EDGES_AT_REST ? `These are the ${EDGES_AT_REST} heaviest of ${edges.length}: point at a part for all of its own.` : "Point at a part for more.",
  ].filter(Boolean).join(" ");
  const labels = new Map();
  const focus = (unit) => {
    const near = edges.filter((edge) => edge.from === unit?.name || edge.to === unit?.name);
    wheel.classList.toggle("focused", Boolean(unit));
    for (const edge of edges) {
      edge.node.classList.toggle("near", near.includes(edge));
      edge.node.toggleAttribute("hidden", edge.isLight && !near.includes(edge));
    }
    labels.forEach((label, name) => label.classList.toggle("near", name === unit?.name || near.some((edge) => edge.from === name || edge.to === name)));
    const most = (end) => near.filter((edge) => edge[end] !== unit.name).slice(0, 3).map((edge) => `${short(edge[end])} (${edge.count})`).join(", ") || "none";
    note.textContent = unit
      ? `${unit.name}: ${counted(unit.files, "file")}, ${counted(unit.lines, "line")}. Uses ${unit.uses}, most: ${most("to")}. Used by ${unit.used_by}, most: ${most("from")}.`
      : hint;
  };

  const longest = Math.max(...units.map((unit) => unit.lines), 1);
  for (const { unit, angle, x, y } of places.values()) {
    const [isLeft, name] = [x < -1, short(unit.name)];
    const turn = isSparse ? 0 : (angle * 180) / Math.PI + (isLeft ? 180 : 0);
    const text = { x: isLeft ? -14 : 14, dy: "0.35em", "text-anchor": isLeft ? "end" : "start", "font-size": isSparse ? 12.5 : 10.5 };
    labels.set(unit.name, svg(
      "g",
      { transform: `translate(${x},${y}) rotate(${turn})`, style: `--hue:${clusterHue(unit.cluster)}`, mouseenter: () => focus(unit), mouseleave: () => focus() },
      svg("circle", { r: 3 + 7 * Math.sqrt(unit.lines / longest) }),
      svg("text", text, name.length > LONGEST_LABEL ? `…${name.slice(1 - LONGEST_LABEL)}` : name),
    ));
  }
  wheel.append(...edges.toReversed().map((edge) => edge.node), ...labels.values());
  focus();
}
