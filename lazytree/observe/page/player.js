// The controls, and everything beside the tree.

const KINDS = { hit: "table hit" };
const counted = (number) => number.toLocaleString("en");
const isPressed = (id) => byId(id).getAttribute("aria-pressed") === "true";
const press = (id, on) => byId(id).setAttribute("aria-pressed", on);

// A search that never asks a leaf for its children has no evaluations to count.
const work = steps[lastStep].evaluated ? "evaluated" : "visited";

let current = 0;
let timer = null;
let choseFolding = false;

function show(step) {
  current = clamp(step, 0, lastStep);
  const { kind, why, name, window, known, node } = steps[current];
  byId("kind").className = kind;
  write(byId("kind"), KINDS[kind] ?? kind);
  write(byId("why"), why);
  write(byId("name"), name);
  write(byId("window"), window || "—");
  write(byId("known"), known);
  write(byId("position"), `${counted(current + 1)} / ${counted(steps.length)}`);
  byId("slider").value = current;
  byId("back").setAttribute("aria-disabled", current === 0);
  byId("forward").setAttribute("aria-disabled", current === lastStep);
  byId("next-cut").setAttribute("aria-disabled", nextCut() < 0);
  showBoard(nodes[node]);
  showCounts(steps[current]);

  const isFolded = isPressed("fold");
  byId("overview").hidden = byId("folding").hidden = !isFolded;
  drawTree(current, isFolded);
  if (isFolded) drawOverview(current);
}

function showBoard({ board, text }) {
  byId("board").hidden = !board && !text;
  const content = board ? make("svg") : document.createElement("pre");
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

/** Eager and lazy look at the same nodes. They differ only in what they build. */
function showCounts(step) {
  const last = steps[lastStep];
  const most = Math.max(last.eager ?? data.eagerLimit, last.lazy);
  for (const name of ["eager", "lazy"]) {
    const boards = step[name] ?? data.eagerLimit;
    write(byId(`${name}-built`), `${step[name] === null ? ">" : ""}${counted(boards)}`);
    write(byId(`${name}-evaluated`), counted(step[work]));
    byId(`${name}-bar`).style.width = `${(100 * boards) / most}%`;
  }
}

function go(step) {
  pause();
  show(step);
}

function nextCut() {
  return steps.findIndex(({ kind }, step) => step > current && ["cut", "hit", "guess"].includes(kind));
}

/** Go to the next step at this node, or back to its first. */
function visit(node) {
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

function fitToTheScreen() {
  if (!choseFolding) {
    byId("overview").hidden = byId("folding").hidden = true;
    press("fold", !wholeTreeFits());
  }
  show(current);
}

function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  show(current);
}

const actions = {
  back: () => go(current - 1),
  forward: () => go(current + 1),
  play: () => (timer === null ? play() : pause()),
  "next-cut": () => go(Math.max(nextCut(), current)),
  theme: () => setTheme(!document.documentElement.classList.contains("dark")),
  outline() {
    press("outline", byId("tree").classList.toggle("outlined"));
  },
  fold() {
    choseFolding = true;
    press("fold", !isPressed("fold"));
    show(current);
  },
};

// A presenter's remote control sends Page Up and Page Down.
const keys = {
  ArrowLeft: actions.back,
  PageUp: actions.back,
  ArrowRight: actions.forward,
  PageDown: actions.forward,
  Home: () => go(0),
  End: () => go(lastStep),
  " ": actions.play,
  c: actions["next-cut"],
};

for (const [id, action] of Object.entries(actions)) {
  byId(id).addEventListener("click", (event) => {
    action();
    if (event.detail) byId(id).blur(); // after a click of the mouse, Space still means play
  });
}
addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  const isForTheControl = event.key === " " && event.target.matches?.("button, select");
  if (!action || isForTheControl || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
byId("slider").max = lastStep;
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
byId("speed").addEventListener("change", () => timer === null || play());

const isTooLarge = nodes.length > data.unfolded;
byId("fold").disabled = isTooLarge;
write(
  byId("folding"),
  isTooLarge
    ? `This tree has over ${counted(data.unfolded)} nodes, so subtrees off the current path are folded (…).`
    : "Subtrees off the current path are folded (…). Fold switches to the whole tree.",
);
write(byId("work"), work);
for (const [side, name] of Object.entries(data.players)) write(byId(`key-${side}`), name);
byId("key-chance").hidden = !nodes.some((node) => node.shape === "chance");
byId("key-idle").hidden = !nodes.some((node) => [1, lastStep].some((step) => fateAt(node, step) === "idle"));
for (const note of data.notes) byId("key").appendChild(document.createElement("li")).textContent = note;

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
addEventListener("resize", fitToTheScreen);
press("fold", isTooLarge);
setTheme(prefersDark.matches);
fitToTheScreen();
