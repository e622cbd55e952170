// Under a folded tree, the whole of it in miniature: a row to a ply, solid where it is built.

// Each node lies over its leaves. Children come after their parents, so sizes add up backwards.
for (const node of nodes.toReversed()) {
  node.breadth = node.children.reduce((sum, child) => sum + child.breadth, 0) || 1;
}
nodes[0].start = 0;
for (const node of nodes) {
  node.children.reduce((start, child) => (child.start = start) + child.breadth, node.start);
}

function drawOverview(step) {
  const canvas = byId("overview");
  canvas.width = canvas.clientWidth * devicePixelRatio; // which also clears it
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  const [unit, row] = [canvas.width / nodes[0].breadth, canvas.height / (data.search.deepest + 1)];
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(name);

  pen.fillStyle = colour("--page");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = colour("--edge");
  const filledTo = Array(data.search.deepest + 1).fill(0); // most nodes share their pixel with a neighbour
  for (const node of nodes) {
    const [left, right] = [node.start * unit, Math.ceil((node.start + node.breadth) * unit)];
    if (right <= filledTo[node.depth] || changeAt(node, step).state === "unbuilt") continue;
    filledTo[node.depth] = right;
    pen.fillRect(left, node.depth * row, right - left - (right - left > 4), row * 0.85);
  }
  if (step === lastStep) return;
  const current = nodes[steps[step].node];
  pen.fillStyle = colour("--ink");
  pen.fillRect(current.start * unit, 0, 2 * devicePixelRatio, canvas.height);
}
