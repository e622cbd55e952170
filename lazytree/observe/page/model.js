// The recorded search, and how each node stands at any step of it.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { nodes, steps } = data;
const lastStep = steps.length - 1;

// Parents come before their children.
for (const node of nodes) {
  node.parent = node.parent === null ? null : nodes[node.parent];
  node.depth = node.parent ? node.parent.depth + 1 : 0;
  node.children = [];
  node.parent?.children.push(node);
}
const deepest = nodes.reduce((depth, node) => Math.max(depth, node.depth), 0);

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
  const isOver = above === "stopped" || above === "done" || (step === lastStep && above !== "leaf");
  return isOver ? "ghost" : "unbuilt";
}

/** The nodes from the root down to this one. */
function pathTo(node) {
  return node.parent ? [...pathTo(node.parent), node] : [node];
}

/** The SVG of a board. It was written with every piece of a user's text escaped. */
function boardMarkup(numbers) {
  return numbers.map((number) => data.fragments[number]).join("");
}
