// The tree: whole where it fits, or folded to the current node's path and its siblings.

const MARGIN = 30;
const MOVE_LABEL = 18;
const CELL = 10;

const tallest = nodes.reduce((height, node) => Math.max(height, heightOf(node)), 0);
const rowHeight = tallest + (nodes[0].smallBoard ? 46 : 54);
const drawings = new Map(); // made when a node is first shown
let onShow = new Set();

function heightOf(node) {
  return (node.smallBoard ? node.smallBoard[1] + 3 : 0) + node.size[1];
}

function rowTop(depth) {
  return MOVE_LABEL + depth * rowHeight;
}

function wholeSize() {
  return [data.width + 2 * MARGIN, rowTop(deepest) + tallest + MOVE_LABEL];
}

function scaleToFit(width, height) {
  const viewport = byId("viewport"); // its offset size stays the same when scroll bars come and go
  return Math.min((viewport.offsetWidth - 2) / width, (viewport.offsetHeight - 2) / height);
}

/** The tree's lettering may be this much smaller than the page's, and no more. */
function smallestScale() {
  return parseFloat(getComputedStyle(document.body).fontSize) / 22;
}

function wholeTreeFits() {
  return nodes.length <= data.unfolded && scaleToFit(...wholeSize()) >= smallestScale();
}

function drawTree(step, isFolded) {
  const best = step === lastStep && isFolded && nodes.findLast((node) => node.isBest);
  const path = pathTo(best || nodes[steps[step].node]);
  const { xs, hidden, width, scale } = isFolded ? foldedLayout(path, step) : wholeLayout();
  const tree = byId("tree");
  const height = wholeSize()[1];
  tree.classList.toggle("folded", isFolded);
  update(tree, { viewBox: `0 0 ${width} ${height}`, width: width * scale, height: height * scale });

  const shown = new Set();
  for (const node of xs.keys()) {
    const { figure, edge } = place(node, xs, step, path);
    for (const [element, layer] of [[figure, "nodes"], [edge, "edges"]]) {
      if (!onShow.has(element)) byId(layer).append(element);
      shown.add(element);
    }
  }
  for (const { count, x, depth } of hidden) {
    const more = make("text", { class: "caption more", x, y: rowTop(depth) + tallest / 2 });
    more.textContent = `+${count}`;
    shown.add(byId("nodes").appendChild(more));
  }
  for (const element of onShow) if (!shown.has(element)) element.remove();
  onShow = shown;
  const focus = nodes[steps[step].node];
  reveal(xs.get(focus) * scale, (rowTop(focus.depth) + tallest / 2) * scale, scale);
}

function wholeLayout() {
  const [width, height] = wholeSize();
  const scale = clamp(scaleToFit(width, height), smallestScale(), 3);
  return { xs: new Map(nodes.map((node) => [node, node.x + MARGIN])), hidden: [], width, scale };
}

/** A row for the children of each node on the path, with as many of them as fit. */
function foldedLayout(path, step) {
  const scale = clamp(scaleToFit(420, wholeSize()[1]), 1.1 * smallestScale(), 3);
  const width = (byId("viewport").offsetWidth - 20) / scale;
  const xs = new Map([[nodes[0], width / 2]]);
  const hidden = [];
  path.forEach(({ children }, above) => {
    const pitch = children.reduce((room, child) => Math.max(room, child.room), 0) + 12;
    const slots = clamp(Math.floor((width - 2 * MARGIN) / pitch), 1, children.length);
    const latest = children.findLast((child) => fateAt(child, step) === "searched");
    const focus = children.indexOf(path[above + 1] ?? latest);
    const first = clamp(focus - Math.floor((slots - 1) / 2), 0, children.length - slots);
    const spacing = Math.min((width - 2 * MARGIN) / slots, 1.8 * pitch);
    children.slice(first, first + slots).forEach((child, slot) => {
      xs.set(child, width / 2 + (slot - (slots - 1) / 2) * spacing);
    });
    const ends = [[children.slice(0, first), MARGIN / 2], [children.slice(first + slots), width - MARGIN / 2]];
    for (const [others, x] of ends) {
      const count = others.filter((child) => fateAt(child, step) !== "unbuilt").length;
      if (count) hidden.push({ count, x, depth: above + 1 });
    }
  });
  return { xs, hidden, width, scale };
}

/** Bring a node's drawing up to date. */
function place(node, xs, step, path) {
  if (!drawings.has(node)) drawings.set(node, drawing(node));
  const parts = drawings.get(node);
  const { value, window } = changeAt(node, step);
  const fate = fateAt(node, step);
  const isOver = step === lastStep;
  const classes = Object.entries({
    [fate]: true,
    current: !isOver && node === path.at(-1),
    "on-path": !isOver && node === path[node.depth],
    best: isOver && node.isBest,
    "cut-off": fate !== "searched" && node.parent && changeAt(node.parent, step).state === "stopped",
  }).flatMap(([name, holds]) => (holds ? [name] : [])).join(" ");
  const [x, y] = [xs.get(node), rowTop(node.depth)];
  const foldsChildren = (child) => !xs.has(child) && fateAt(child, step) !== "unbuilt";
  const isFolded = node.isFolded || (node !== path[node.depth] && node.children.some(foldsChildren));

  update(parts.figure, { class: `node ${node.shape} ${classes}`, transform: `translate(${x} ${y})` });
  write(parts.value, value || node.given || "");
  write(parts.window, node.shape === "max" || node.shape === "min" ? window : "");
  write(parts.ellipsis, isFolded ? "…" : "");
  if (node.parent) {
    const [x0, y0] = [xs.get(node.parent), rowTop(node.depth - 1) + heightOf(node.parent)];
    const y1 = y - (node.edge ? MOVE_LABEL : 0);
    const middle = (y0 + y1) / 2;
    update(parts.edge, { class: `edge ${classes}` });
    update(parts.line, { d: `M${x0} ${y0}C${x0} ${middle} ${x} ${middle} ${x} ${y1}` });
    update(parts.cross, { d: `M${x0 + 0.896 * (x - x0) - 4} ${y0 + 0.752 * (y1 - y0) - 4}l8 8m0-8l-8 8` });
  }
  return parts;
}

function drawing(node) {
  const [width, height] = node.size;
  const bottom = heightOf(node);
  const top = bottom - height;
  const [tip, base] = node.shape === "max" ? [top, bottom] : [bottom, top];
  const figure = make("g");
  const edge = make("g");
  const add = (...element) => figure.appendChild(make(...element));
  const caption = (name, x, y) => add("text", { class: `caption ${name}`, x, y, dy: ".35em" });

  add("rect", { class: "halo", x: -node.room / 2 - 1, y: -5, width: node.room + 2, height: bottom + 10, rx: 7 });
  if (node.smallBoard) {
    const scale = node.smallBoard[0] / node.board.cells[0] / CELL;
    const transform = `translate(${-node.smallBoard[0] / 2} 0) scale(${scale})`;
    add("g", { class: "board", transform }).innerHTML = boardMarkup(node.board.layers);
  }
  if (node.shape === "max" || node.shape === "min") {
    add("path", { class: "shape", d: `M0 ${tip}L${width / 2} ${base}H${-width / 2}z` });
  } else {
    add("rect", { class: "shape", x: -width / 2, y: top, width, height, rx: node.shape === "chance" ? height / 2 : 4 });
  }
  write(caption("move", 0, -11), node.edge ?? "");
  figure.addEventListener("click", () => node.history.length && visit(node));
  return {
    figure,
    edge,
    value: caption("value", 0, top + height * ({ max: 0.7, min: 0.32 }[node.shape] ?? 0.5)),
    window: caption("window", width / 2 + 8, tip + (base - tip) * 0.15),
    ellipsis: caption("move", 0, bottom + 4),
    line: edge.appendChild(make("path", { class: "line" })),
    cross: edge.appendChild(make("path", { class: "cross" })),
  };
}

/** Scroll no further than it takes to have this point, and the row below it, in view. */
function reveal(x, y, scale) {
  const viewport = byId("viewport");
  const { clientWidth, clientHeight, scrollLeft, scrollTop } = viewport;
  const side = clientWidth / 4;
  const above = (tallest / 2 + MOVE_LABEL) * scale;
  const below = Math.min(above + rowHeight * scale, clientHeight - above);
  viewport.scrollTo(
    clamp(scrollLeft, x + side - clientWidth, x - side),
    clamp(scrollTop, y + below - clientHeight, y - above),
  );
}

function make(name, attributes = {}) {
  return update(document.createElementNS("http://www.w3.org/2000/svg", name), attributes);
}

// Writing only what has changed spares the browser most of its work.
function update(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, value);
  }
  return element;
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
