// The player: its controls, and everything beside the tree.

const KINDS = { hit: "table hit" };
const counted = (number) => number.toLocaleString("en");
const isCut = ({ kind }) => ["cut", "hit", "guess"].includes(kind);
const view = new TreeView(data.search, byId("tree"));
const eagerView = data.eager && new TreeView(data.eager, byId("eager-tree"));
const views = [view, eagerView].filter(Boolean);

// A search that never asks a leaf for its children has no evaluations to count.
const work = steps[lastStep].evaluated ? "evaluated" : "visited";

let current = 0;
let timer = null;
let choseFolding = false;
let isSettling = false;

function show(step) {
  current = clamp(step, 0, lastStep);
  const { kind, why, name, window, known, node, rule, beside } = steps[current];
  byId("kind").className = `kind ${kind}`;
  write(byId("kind"), KINDS[kind] ?? kind);
  write(byId("why"), why);
  byId("rule").hidden = !rule;
  write(byId("comparison"), rule?.[0] ?? "");
  write(byId("ties"), rule?.[1] ?? "");
  write(byId("name"), name);
  write(byId("window"), window || "—");
  write(byId("known"), known);
  write(byId("position"), `${counted(current + 1)} / ${counted(steps.length)}`);
  byId("slider").value = current;
  byId("back").setAttribute("aria-disabled", current === 0);
  byId("forward").setAttribute("aria-disabled", current === lastStep);
  byId("next-cut").setAttribute("aria-disabled", nextCut() < 0);
  byId("previous-cut").setAttribute("aria-disabled", previousCut() < 0);
  showBoard(nodes[node]);
  showCounts(steps[current]);

  const isFolded = isPressed("fold");
  view.draw(sceneAt(data.search, current, isFolded));
  eagerView?.draw(sceneAt(data.eager, beside, isFolded));
  if (!isSettling) queueMicrotask(settle);
  isSettling = true;
  remember("step", current || data.quiz ? `${current + 1}` : "");
}

/** What needs the page laid out first. It is done once, however many steps were shown. */
function settle() {
  isSettling = false;
  for (const each of views) each.reveal();
  if (isPressed("fold")) drawOverview(current);
}

function showBoard({ board, text }) {
  byId("board").hidden = !board && !text;
  const content = board ? make(null, "svg") : document.createElement("pre");
  if (board) {
    const [columns, rows] = board.cells;
    const { margin } = board;
    update(content, { viewBox: [-margin, -1, columns * CELL + 1.5 * margin, rows * CELL + 1 + margin] });
    content.innerHTML = boardMarkup([...board.layers, board.coordinates]);
  } else {
    content.textContent = text ?? "";
  }
  byId("board").replaceChildren(content);
}

/** The eager and the lazy form of one search look at the same nodes. They differ only in what they build. */
function showCounts(step) {
  const last = steps[lastStep];
  const most = Math.max(last.eager ?? data.eagerLimit, last.lazy);
  for (const name of ["eager", "lazy"]) {
    const boards = step[name] ?? data.eagerLimit;
    write(byId(`${name}-built`), `${step[name] === null ? ">" : ""}${counted(boards)}`);
    write(byId(`${name}-evaluated`), counted((data[name]?.steps[step.beside] ?? step)[work]));
    byId(`${name}-bar`).style.width = `${(100 * boards) / most}%`;
  }
}

function go(step) {
  pause();
  show(step);
}

function nextCut() {
  return steps.findIndex((step, at) => at > current && isCut(step));
}

function previousCut() {
  return steps.findLastIndex((step, at) => at < current && isCut(step));
}

/** Go to the next step at the node that was clicked, or back to its first. */
function visit(event) {
  if (!event.target.closest(".node")) return;
  const { node } = view.nearest(event, (each) => view.drawings.get(each).figure.contains(event.target));
  const here = (after) => steps.findIndex((each, step) => step > after && nodes[each.node] === node);
  go([here(current), here(-1), current].find((step) => step >= 0));
}

function play() {
  if (current === lastStep) show(0);
  clearInterval(timer);
  timer = setInterval(() => (current + 1 < lastStep ? show : go)(current + 1), byId("speed").value);
  write(byId("play"), "Pause");
}

function pause() {
  clearInterval(timer);
  timer = null;
  write(byId("play"), "Play");
}

/** Fold unless the whole tree fits. Two trees stand side by side, unless only one above the other fits. */
function fitToTheScreen() {
  byId("overview").hidden = byId("folding").hidden = true;
  byId("trees").className = "";
  if (eagerView && !view.measure().fits()) {
    byId("trees").className = "stacked";
    if (!view.measure().fits()) byId("trees").className = "";
  }
  if (!choseFolding) press("fold", isTooLarge || !view.measure().fits());
  byId("overview").hidden = byId("folding").hidden = !isPressed("fold");
  for (const each of views) each.measure();
  show(current);
}

const actions = {
  back: () => go(current - 1),
  forward: () => go(current + 1),
  play: () => (timer === null ? play() : pause()),
  "next-cut": () => go(Math.max(nextCut(), current)),
  "previous-cut": () => go(previousCut() < 0 ? current : previousCut()),
  board: () => press("board", !isPressed("board")),
  outline() {
    press("outline", byId("picture").classList.toggle("outlined"));
  },
  fold() {
    choseFolding = true;
    press("fold", !isPressed("fold"));
    fitToTheScreen();
  },
};

const player = {
  name: "player",
  redraw: fitToTheScreen,
  restore() {
    byId("slider").max = lastStep; // no sooner, or it would tell how much a quiz has to prune
    current = (parseInt(address.get("step")) || 1) - 1;
    pause();
    fitToTheScreen();
  },
  // A presenter's remote control sends Page Up and Page Down.
  keys: {
    ArrowLeft: actions.back,
    PageUp: actions.back,
    ArrowRight: actions.forward,
    PageDown: actions.forward,
    Home: () => go(0),
    End: () => go(lastStep),
    " ": actions.play,
    c: actions["next-cut"],
    p: actions["previous-cut"],
    b: actions.board,
    Escape: () => press("board", false),
  },
};

onClicks(actions);
byId("tree").addEventListener("click", visit);
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
byId("speed").addEventListener("change", () => timer === null || play());

const isTooLarge = [data.search, data.eager].some((search) => search?.nodes.length > data.unfolded);
const isEverIdle = (node) => [1, lastStep].some((step) => fateAt(node, step) === "idle");
byId("fold").disabled = isTooLarge;
byId("eager").hidden = byId("lazy").hidden = !data.eager;
write(byId("folding"), `… folded${isTooLarge ? `, as the tree has over ${counted(data.unfolded)} nodes` : ""}`);
write(byId("work"), work);
for (const [side, name] of Object.entries(data.search.players)) write(byId(`key-${side}`), name);
byId("key-chance").hidden = !nodes.some((node) => node.shape === "chance");
byId("key-idle").hidden = !data.eager && !nodes.some(isEverIdle);
for (const note of data.search.notes) byId("key").appendChild(document.createElement("li")).textContent = note;

if (!data.quiz) enter(player);
