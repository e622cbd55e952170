// A tree: whole where it fits, or folded to the current node's path and its siblings.

const MARGIN = 8;
const [LABEL, WINDOW, EDGE] = [18, 26, 28]; // the heights above a node, under its shape, and between rows
const MORE = 32; // the room at each end of a folded row, for the count of the nodes left out
const CELL = 10;
const LETTERS = { move: 14, value: 15, window: 18 };

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `600 100px ${getComputedStyle(document.body).fontFamily}`;

class TreeView {
  /** `svg` has a group for the edges, and then one for the nodes. */
  constructor(tree, svg) {
    Object.assign(this, { tree, svg, viewport: svg.parentElement });
    this.drawings = new Map(); // made when a node is first shown
    this.onShow = new Set();
    this.heights = Array(tree.deepest + 1).fill(0);
    for (const node of tree.nodes) this.heights[node.depth] = Math.max(this.heights[node.depth], heightOf(node));
    this.tops = [LABEL + 4];
    for (const height of this.heights) this.tops.push(this.tops.at(-1) + height + EDGE + LABEL);
    this.width = tree.width + 2 * MARGIN;
    this.height = this.rowsAround(tree.deepest)[1];
  }

  /** From the top of the row above to the bottom of the row below. */
  rowsAround(depth) {
    const below = Math.min(depth + 1, this.tree.deepest);
    return [this.tops[Math.max(depth - 1, 0)] - this.tops[0], this.tops[below] + this.heights[below] + 12];
  }

  /** Call it whenever the page is laid out anew. Asking at every step would make the browser lay it out twice. */
  measure() {
    const { offsetWidth, offsetHeight } = this.viewport; // which stay the same when scroll bars come and go
    this.room = { width: offsetWidth - 2, height: offsetHeight - 2 };
    this.textSize = parseFloat(getComputedStyle(document.body).fontSize);
    return this;
  }

  scaleToFit(width = this.width, height = this.height) {
    return Math.min(this.room.width / width, this.room.height / height, 3);
  }

  /** Whether the whole tree fits, with windows not much smaller than the page's text. */
  fits() {
    return this.tree.nodes.length <= data.unfolded && this.scaleToFit() >= this.textSize / 22;
  }

  /** `fateOf` and `lookOf` say how each node stands. A whole tree is drawn at `leastScale` or more. */
  draw(scene, leastScale = this.textSize / 22) {
    const { xs, hidden, width, scale } = scene.isFolded ? this.foldedLayout(scene) : this.wholeLayout(leastScale);
    const { svg, height } = this;
    Object.assign(this, { xs, scale, focus: scene.focus });
    update(svg, { viewBox: `0 0 ${width} ${height}`, width: width * scale, height: height * scale });

    const [edges, figures] = svg.children;
    const shown = new Set();
    for (const node of xs.keys()) {
      const { figure, edge } = this.place(node, scene);
      for (const [element, layer] of node.parent ? [[figure, figures], [edge, edges]] : [[figure, figures]]) {
        if (!this.onShow.has(element)) layer.append(element);
        shown.add(element);
      }
    }
    for (const { count, x, depth } of hidden) {
      const more = make(figures, "text", { class: "caption more", x, y: this.tops[depth] + this.heights[depth] / 2 });
      fit(more, `+${count}`, LETTERS.move, MORE);
      shown.add(more);
    }
    for (const element of this.onShow) if (!shown.has(element)) element.remove();
    this.onShow = shown;
  }

  /** The nodes spread out a little, if there is width to spare. */
  wholeLayout(leastScale) {
    const scale = Math.max(this.scaleToFit(), leastScale);
    const spread = clamp((this.room.width - 14) / scale / this.width, 1, 1.5);
    const xs = new Map(this.tree.nodes.map((node) => [node, (node.x + MARGIN) * spread]));
    return { xs, hidden: [], width: this.width * spread, scale };
  }

  /** The lettering is as large as the page's, unless a node would not fit between its parent and its children. */
  foldedScale(root) {
    const three = this.heights.map((_, depth) => this.rowsAround(depth)).map(([top, bottom]) => bottom - top);
    const widest = 2 * MORE + 2 * roomOf(root);
    const legible = Math.min(this.textSize / 16, this.scaleToFit(widest, Math.max(...three)));
    return Math.max(this.scaleToFit(Math.max(420, widest)), legible, 0.3);
  }

  /** From the top of a node to the bottom of its children. */
  rowsFrom({ depth }) {
    return [this.tops[depth], this.rowsAround(depth)[1]];
  }

  /** The scale at which a folded tree shows this node with all its children, or with three if more would be illegible. */
  familyScale(node) {
    const [top, bottom] = this.rowsFrom(node);
    const fitting = (count) => Math.min((this.room.width - 16) / (2 * MORE + count * pitchOf(node.children)), this.room.height / (bottom - top));
    return Math.max(fitting(node.children.length), Math.min(fitting(3), this.textSize / 16));
  }

  /** A row for the children of each node on the path, with as many of them as fit. */
  foldedLayout({ path, fateOf, scale = this.foldedScale(path[0]) }) {
    const width = Math.max((this.room.width - 14) / scale, roomOf(path[0]));
    const centred = (node, x) => [node, x - (node.span[0] + node.span[1]) / 2];
    const xs = new Map([centred(path[0], width / 2)]);
    const hidden = [];
    path.forEach(({ children }, above) => {
      const pitch = pitchOf(children);
      const slots = clamp(Math.floor((width - 2 * MORE) / pitch), 1, children.length);
      const latest = children.findLast((child) => fateOf(child) === "searched");
      const focus = children.indexOf(path[above + 1] ?? latest);
      const first = clamp(focus - Math.floor((slots - 1) / 2), 0, children.length - slots);
      const spacing = Math.min((width - 2 * MORE) / slots, 1.8 * pitch);
      children.slice(first, first + slots).forEach((child, slot) => {
        xs.set(...centred(child, width / 2 + (slot - (slots - 1) / 2) * spacing));
      });
      const ends = [[children.slice(0, first), MORE / 2], [children.slice(first + slots), width - MORE / 2]];
      for (const [others, x] of ends) {
        const count = others.filter((child) => fateOf(child) !== "unbuilt").length;
        if (count) hidden.push({ count, x, depth: above + 1 });
      }
    });
    return { xs, hidden, width, scale };
  }

  /** Bring a node's drawing up to date. */
  place(node, { path, fateOf, lookOf }) {
    if (!this.drawings.has(node)) this.drawings.set(node, drawing(node));
    const parts = this.drawings.get(node);
    const { value, window, flags } = lookOf(node);
    const classes = [fateOf(node), ...Object.keys(flags).filter((name) => flags[name])].join(" ");
    const [x, y] = [this.xs.get(node), this.tops[node.depth]];
    const foldsChild = (child) => !this.xs.has(child) && fateOf(child) !== "unbuilt";
    const isFolded = node.isFolded || (node !== path[node.depth] && node.children.some(foldsChild));

    update(parts.figure, { class: `node ${node.shape} ${classes}`, transform: `translate(${x} ${y})` });
    fit(parts.value, value || node.given || "", LETTERS.value, node.size[0] * (isTriangle(node) ? 0.68 : 0.85));
    if (parts.window) {
      fit(parts.window, window, LETTERS.window, 2 * node.span[1] - 10);
      update(parts.plate, { visibility: window ? "visible" : "hidden" });
    }
    write(parts.ellipsis, isFolded ? "…" : "");
    if (node.parent) {
      const { stem, x0, y0, y1, mark } = this.edgeTo(node);
      const middle = (y0 + y1) / 2;
      update(parts.edge, { class: `edge ${classes}` });
      update(parts.line, { d: `M${x0} ${stem}V${y0}C${x0} ${middle} ${x} ${middle} ${x} ${y1}` });
      update(parts.mark, { transform: `translate(${mark})` });
    }
    return parts;
  }

  /** An edge runs straight down behind its parent's window, and then curves. Its mark is where siblings have parted. */
  edgeTo(node) {
    const { parent } = node;
    const [x0, x1, top] = [this.xs.get(parent), this.xs.get(node), this.tops[parent.depth]];
    const [y0, y1] = [top + heightOf(parent), this.tops[node.depth] - (node.label ? LABEL : 0)];
    const stem = parent.shape === "leaf" ? y0 : top + parent.size[1];
    return { stem, x0, y0, y1, mark: [x0 + 0.844 * (x1 - x0), y0 + 0.7 * (y1 - y0)] };
  }

  /** The node that is nearest to a click, and whether the click was rather on the mark of its edge. */
  nearest({ clientX, clientY }, isWanted = () => true) {
    const { left, top } = this.svg.getBoundingClientRect();
    const away = ([x, y]) => Math.hypot(x - (clientX - left) / this.scale, y - (clientY - top) / this.scale);
    const targets = [...this.xs].filter(([node]) => isWanted(node)).flatMap(([node, x]) => [
      { node, distance: away([x, this.tops[node.depth] + heightOf(node) / 2]) - heightOf(node) / 4 },
      { node, distance: node.parent ? away(this.edgeTo(node).mark) : Infinity, isOnEdge: true },
    ]);
    return targets.reduce((best, each) => (each.distance < best.distance ? each : best));
  }

  /** Scroll no further than it takes to have the focus in view, with the rows above and below it. */
  reveal() {
    const { viewport, scale, focus: node } = this;
    const { clientWidth, clientHeight, scrollLeft, scrollTop } = viewport;
    const [x, side] = [this.xs.get(node) * scale, Math.min(clientWidth / 2, clientWidth / 4 + node.span[1] * scale)];
    const [top, bottom] = this.rowsAround(node.depth).map((y) => y * scale);
    const own = (this.tops[node.depth] - 3) * scale; // if the three rows do not fit, the node and its children come first
    viewport.scrollTo(
      clamp(scrollLeft, x + side - clientWidth, x - side),
      Math.min(Math.max(Math.min(scrollTop, top), bottom - clientHeight), own),
    );
  }

  /** Scroll a folded tree so that this node and its children are in the middle. */
  revealFamily(node) {
    const [top, bottom] = this.rowsFrom(node);
    const centred = ((top + bottom) * this.scale - this.viewport.clientHeight) / 2;
    this.viewport.scrollTo(0, Math.min(centred, (this.tops[this.focus.depth] - 4) * this.scale)); // with the focus's halo
  }
}

const isTriangle = ({ shape }) => shape === "max" || shape === "min";
const roomOf = ({ span }) => span[1] - span[0];
const pitchOf = (row) => row.reduce((room, node) => Math.max(room, roomOf(node)), 0) + 4;

function heightOf({ shape, size, smallBoard }) {
  if (shape === "leaf") return (smallBoard ? smallBoard[1] + 3 : 0) + size[1];
  return Math.max(size[1] + WINDOW, smallBoard?.[1] ?? 0);
}

function drawing(node) {
  const [[width, height], [left, right]] = [node.size, node.span];
  const isLeaf = node.shape === "leaf";
  const top = isLeaf ? heightOf(node) - height : 0;
  const bottom = top + height;
  const [figure, edge] = [make(null, "g"), make(null, "g")];
  const caption = (name, y) => make(figure, "text", { class: `caption ${name}`, y, dy: ".35em" });

  make(figure, "rect", { class: "halo", x: left - 1, y: -2, width: right - left + 2, height: heightOf(node) + 5, rx: 7 });
  if (node.smallBoard) {
    const scale = node.smallBoard[0] / node.board.cells[0] / CELL;
    const transform = `translate(${isLeaf ? -node.smallBoard[0] / 2 : left + 3} 0) scale(${scale})`;
    make(figure, "g", { class: "board", transform }).innerHTML = boardMarkup(node.board.layers);
  }
  if (isTriangle(node)) {
    const [tip, base] = node.shape === "max" ? [top, bottom] : [bottom, top];
    make(figure, "path", { class: "shape", d: `M0 ${tip}L${width / 2} ${base}H${-width / 2}z` });
  } else {
    make(figure, "rect", { class: "shape", x: -width / 2, y: top, width, height, rx: isLeaf ? 4 : height / 2 });
  }
  fit(caption("move", -12), node.label ?? "", LETTERS.move, 2 * right);
  const plate = { class: "plate", x: 2 - right, y: bottom + 2, width: 2 * right - 4, height: WINDOW - 3, rx: 6 };
  const line = make(edge, "path", { class: "line" });
  const mark = make(edge, "g");
  make(mark, "circle", { class: "handle", r: 5.5 });
  make(mark, "path", { class: "cross", d: "M-5 -5l10 10m0-10l-10 10" });
  return {
    figure,
    edge,
    line,
    mark,
    value: caption("value", top + height * ({ max: 0.72, min: 0.3 }[node.shape] ?? 0.5)),
    ellipsis: caption("move", bottom + 2),
    plate: isLeaf ? null : make(figure, "rect", plate),
    window: isLeaf ? null : caption("window", bottom + WINDOW / 2),
  };
}

/** Write a caption at this size, or smaller if that is the only way for it to fit: fonts differ. */
function fit(caption, text, size, room) {
  if (caption.textContent === text) return;
  caption.textContent = text;
  update(caption, { "font-size": Math.min(size, (100 * room) / ruler.measureText(text).width) });
}

function make(parent, name, attributes = {}) {
  const element = update(document.createElementNS("http://www.w3.org/2000/svg", name), attributes);
  parent?.append(element);
  return element;
}
