// The recorded searches, and how each node stands at any step of one.

/** Turn the numbers of parents into nodes. Parents come before their children. */
function link(tree) {
  for (const node of tree.nodes) {
    node.tree = tree;
    node.parent = node.parent === null ? null : tree.nodes[node.parent];
    node.depth = node.parent ? node.parent.depth + 1 : 0;
    node.children = [];
    node.parent?.children.push(node);
  }
  tree.deepest = tree.nodes.reduce((depth, node) => Math.max(depth, node.depth), 0);
}

[data.search, data.eager, data.quiz].filter(Boolean).forEach(link);

const { nodes, steps } = data.search;
const lastStep = steps.length - 1;

/** The node's last change at or before the step. */
function changeAt(node, step) {
  const change = node.history.findLast(([from]) => from <= step);
  const [, state, value, window] = change ?? [0, "unbuilt", "", ""];
  return { state, value, window };
}

/** Searched, idle (only built), ghost (never to be built), or unbuilt (not yet). */
function fateAt(node, step) {
  const { state } = changeAt(node, step);
  if (state !== "unbuilt") return state === "built" ? "idle" : "searched";
  if (!node.parent) return "unbuilt";
  const above = changeAt(node.parent, step).state;
  if (above === "unbuilt") return fateAt(node.parent, step);
  const isLast = step === node.tree.steps.length - 1;
  return above === "stopped" || above === "done" || (isLast && above !== "leaf") ? "ghost" : "unbuilt";
}

/** The nodes from the root down to this one. */
function pathTo(node) {
  return node.parent ? [...pathTo(node.parent), node] : [node];
}

/** A search at one step, as `TreeView.draw` takes it. At the end, a folded tree shows the best line. */
function sceneAt(search, step, isFolded) {
  const isOver = step === search.steps.length - 1;
  const focus = search.nodes[search.steps[step].node];
  const path = pathTo((isOver && isFolded && search.nodes.findLast((node) => node.isBest)) || focus);
  const fateOf = (node) => fateAt(node, step);
  function lookOf(node) {
    const { value, window } = changeAt(node, step);
    const isOnPath = !isOver && node === path[node.depth];
    const flags = {
      current: !isOver && node === focus,
      "on-path": isOnPath,
      best: isOver && node.isBest,
      "cut-off": fateOf(node) !== "searched" && node.parent && changeAt(node.parent, step).state === "stopped",
    };
    return { value, window: isOnPath ? window : "", flags };
  }
  return { focus, path, isFolded, fateOf, lookOf };
}

/** The SVG of a board. It was written with every piece of a user's text escaped. */
function boardMarkup(numbers) {
  return numbers.map((number) => data.fragments[number]).join("");
}
