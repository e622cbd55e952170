// The quiz: a student's answers, and their marks by whichever key they are nearest to.

const sheet = new TreeView(data.quiz, byId("sheet"));
const FIELDS = ["alpha", "beta", "value"];
const SMALL = 0.6; // the scale below which the leaves are hard to read
const KEYPAD = [..."1234567890", "−∞", "∞", "−", ".", "/", "≤", "≥", "⌫"];

/** All that could be asked from this node down, in the order of a search that prunes nothing. */
function questionsFrom(node) {
  const ask = (...fields) => fields.map((field) => ({ node, field, id: `${data.quiz.nodes.indexOf(node)}.${field}` }));
  const own = node.children.length ? [...ask("alpha", "beta"), ...node.children.flatMap(questionsFrom), ...ask("value")] : [];
  return node.parent ? [...ask("pruned"), ...own] : own;
}

const questions = questionsFrom(data.quiz.nodes[0]);
for (const question of questions) (question.node.asked ??= {})[question.field] = question;

let asked = questions[0];
let marks = new Map(); // from a question to why its answer is wrong, or to "" if it is right
let verdict = null; // of the last check, until the student moves on
let isChecked = false; // whether nothing has changed since

const isPruned = (node) => Boolean(node.asked.pruned?.answer);
const isSkipped = (node) => pathTo(node).some(isPruned);

/** Whether a question still stands, after what the student has pruned. */
const isOpen = ({ node, field }) => !isSkipped(field === "pruned" ? node.parent : node);
const inputFor = (question) => question.field !== "pruned" && isOpen(question) && byId(question.field);

/** An answer in the page's own signs. */
function tidied(text = "") {
  const spellings = [[/\s/g, ""], [/inf(inity|ty)?|oo/i, "∞"], [/[-–—]/g, "−"], [/<=|=<|⩽/, "≤"], [/>=|⩾/, "≥"], [/^(.?)\+/, "$1"]];
  return spellings.reduce((tidy, [pattern, sign]) => tidy.replace(pattern, sign), text);
}

/** One spelling for each number or bound, so that 1.50 equals 3/2. It is null for any other text. */
function meaning(text) {
  const [, bound, number] = tidied(text).replaceAll("−", "-").match(/^([≤≥]?)(.*)$/);
  if (/^-?∞$/.test(number)) return bound + number;
  if (/^-?\d+$/.test(number)) return bound + BigInt(number); // which may be too long for a float
  const [, above, below = 1] = number.replace(",", ".").match(/^(-?[\d.]+(?:e[-+]?\d+)?)(?:\/(\d+))?$/i) ?? [];
  const value = above / below;
  return Number.isFinite(value) ? bound + (Number.isInteger(value) ? BigInt(value) : value) : null;
}

function isRight({ id, field, answer = "" }, key) {
  const isSame = (right) => (field === "pruned" ? right === answer : meaning(right) === meaning(answer));
  return key.answers[id]?.right.some(isSame);
}

function whyWrong(question, key) {
  const { why, slips = {} } = key.answers[question.id];
  if (/^[<>]/.test(tidied(question.answer))) return "A value may equal its bound, so write ≤ or ≥. You can type them as <= and >=.";
  if (/\d(…|\.\.)/.test(tidied(question.answer))) return "A range says where the true value lies. Give the one number that the search has here.";
  if (question.field !== "pruned" && meaning(question.answer) === null) return "That is not a number, a bound or ∞. Write it like −2, 3/2, ≤2 or -inf.";
  const slip = Object.keys(slips).find((text) => meaning(text) === meaning(question.answer ?? ""));
  const fitsAnother = data.quiz.keys.some((other) => isRight(question, other));
  if (fitsAnother) return `${why} Yours suits another convention, but your other answers are marked as ${key.convention}.`;
  return slip ? `${slips[slip]} ${why}` : why;
}

/** The questions up to the last answer before a missing value. All later work rests on that value. */
function reached() {
  const open = questions.filter(isOpen);
  const gap = open.findIndex(({ field, answer }) => field === "value" && !answer);
  const before = gap < 0 ? open : open.slice(0, gap);
  return before.slice(0, before.findLastIndex(({ answer }) => answer) + 1);
}

/** A blank window is no mistake. Nothing is marked further than the student has got, so an early check spoils nothing. */
function marksBy(key) {
  const marked = reached().filter(({ id, field, answer }) => (answer || field === "pruned") && key.answers[id]);
  return new Map(marked.map((question) => [question, isRight(question, key) ? "" : whyWrong(question, key)]));
}

const mistakesIn = (marked) => [...marked.keys()].filter((question) => marked.get(question));

/** Mark the answers and go to the first mistake; or if nothing has changed, go to the next. */
function check() {
  const marked = data.quiz.keys.map((key) => ({ key, marks: marksBy(key) }));
  const nearest = marked.reduce((best, each) => (mistakesIn(each.marks).length < mistakesIn(best.marks).length ? each : best));
  const mistakes = mistakesIn((marks = nearest.marks));
  const blank = questions.find((question) => question.field !== "pruned" && !question.answer && isOpen(question));
  const isFurther = (question) => isChecked && questions.indexOf(question) > questions.indexOf(asked);
  const next = mistakes.find(isFurther) ?? mistakes[0] ?? blank ?? asked;
  isChecked = true;
  const done = ["result", "All correct", `Every cut, window and value is right. The convention is: ${nearest.key.convention}.`];
  const isAhead = questions.some((question) => question.answer && isOpen(question) && !marks.has(question));
  const soFar = isAhead ? "Answers that come after a missing value are not marked yet." : "Nothing is wrong so far.";
  const unfinished = ["", "Not finished", `${soFar} ${promptFor(next)}`];
  ask(next, mistakes.length ? null : blank ? unfinished : done);
}

const called = (node, kind = "node") => (node.name === "root" ? "the root" : `${node.children.length ? kind : "leaf"} ${node.name}`);

function promptFor({ node, field }) {
  const name = called(node, `${node.shape.toUpperCase()} node`);
  if (isSkipped(node)) return `You have pruned ${isPruned(node) ? name : `a branch above ${name}`}.`;
  if (field === "value") return `What value does ${name} return?`;
  if (field === "pruned" && !node.children.length) return `Is ${name}, worth ${node.given}, evaluated? If not, prune it.`;
  if (node.parent) return `With what window does the search enter ${name}? If it never does, prune it.`;
  const hint = !isPressed("zoom") && sheet.measure().scaleToFit() < SMALL ? " Zoom makes it larger." : "";
  return `Search by alpha-beta, left to right. Give each node's window on entry and its value, and prune what is skipped.${hint}`;
}

/** Go to a question, and put the focus where it is answered. */
function ask(question, told = null) {
  [asked, verdict] = [question, told];
  showQuiz();
  const input = inputFor(question);
  (input || byId("sheet")).focus({ preventScroll: true });
  if (input) input.select();
}

/** The first question of a node that has a mistake, or else the first that is worth stopping at. */
function firstOf(node) {
  const own = Object.values(node.asked);
  return own.find((question) => marks.get(question)) ?? own.find(isAStop) ?? own[0];
}

function isAStop(question) {
  const { node, field } = question;
  return isOpen(question) && (field !== "pruned" || !node.children.length || isPruned(node));
}

function advance(by) {
  const at = questions.indexOf(asked);
  const next = by > 0 ? questions.slice(at + 1).find(isAStop) : questions.slice(0, at).findLast(isAStop);
  if (next || by < 0) ask(next ?? asked);
  else check();
}

function answer(question, text) {
  question.answer = text;
  marks.delete(question);
  [verdict, isChecked] = [null, false];
  const answered = questions.filter((each) => each.answer);
  remember("answers", answered.map(({ id, answer }) => `${id}_${answer}`).join("*"));
  showQuiz();
}

function prune(node) {
  if (!node.parent || isSkipped(node.parent)) return ask(firstOf(node));
  answer(node.asked.pruned, isPruned(node) ? "" : "x");
  ask(Object.values(node.asked).find(isAStop));
}

function lookOf(node) {
  const own = Object.values(node.asked).filter(isOpen);
  const [alpha, beta, value] = FIELDS.map((field) => tidied(node.asked[field]?.answer));
  const isShown = node.children.length > 0 && !isSkipped(node);
  const flags = {
    current: node === asked.node,
    "cut-off": isPruned(node),
    blank: !alpha && !beta,
    wrong: own.some((question) => marks.get(question)),
    right: own.every((question) => marks.get(question) === "") && own.some((question) => question.answer),
  };
  return { value: isShown ? value : "", window: isShown ? `${alpha || "α"}, ${beta || "β"}` : "", flags };
}

function showQuiz() {
  const { node } = asked;
  for (const field of FIELDS) {
    const [input, question] = [byId(field), node.asked[field]];
    input.disabled = !question || !isOpen(question);
    const text = input.disabled ? "" : question.answer ?? "";
    if (input.value !== text) input.value = text;
    input.setAttribute("aria-invalid", !input.disabled && Boolean(marks.get(question)));
  }
  press("pruned", isPruned(node));
  byId("pruned").disabled = !node.parent || isSkipped(node.parent);
  byId("keypad").classList.toggle("idle", !inputFor(asked));

  const mistakes = mistakesIn(marks).filter(isOpen);
  const mistake = [asked, node.asked.pruned].find((question) => mistakes.includes(question));
  const marked = mistake && ["cut", `Mistake ${mistakes.indexOf(mistake) + 1} of ${mistakes.length}`, `At ${called(node)}: ${marks.get(mistake)}`];
  const [kind, heading, advice] = verdict ?? marked ?? ["", node.name, promptFor(asked)];
  byId("verdict").className = `kind ${kind}`;
  write(byId("verdict"), heading);
  write(byId("advice"), advice);
  write(byId("check"), isChecked && mistakes.length > 1 ? "Next mistake" : "Check");

  drawSheet(asked);
}

/** Zoom folds the tree to what a question rests on: the children for a value, and else the parent and the siblings. */
function drawSheet({ node, field }) {
  const fateOf = (each) => (isSkipped(each) ? "ghost" : "searched");
  const head = field === "value" ? node : node.parent ?? node;
  const fingertip = 1.45 * Math.max(1, sheet.measure().scaleToFit()); // a leaf is then wide enough to tap
  const [isFolded, scale] = [isPressed("zoom"), Math.min(fingertip, sheet.familyScale(head))];
  sheet.draw({ focus: node, path: pathTo(node), isFolded, scale, fateOf, lookOf }, 0);
  if (isFolded) sheet.revealFamily(head);
  for (const [each, parts] of sheet.drawings) parts.badge ??= badge(each, parts.figure);
}

/** A tick and an exclamation mark, of which a check shows one. */
function badge(node, figure) {
  const [x, y] = node.children.length ? [node.size[0] / 2 - 6, node.shape === "max" ? 10 : 30] : [0, node.size[1] + 3];
  const group = make(figure, "g", { class: "badge", transform: `translate(${x} ${y})` });
  make(group, "circle", { r: 8 });
  make(group, "path", { class: "tick", d: "M-4 0l3 3l5-6" });
  make(group, "path", { class: "bang", d: "M0-4.5v5m0 3.5v.5" });
  return group;
}

function tap(sign) {
  const input = inputFor(asked);
  if (!input) return;
  input.focus({ preventScroll: true });
  const { selectionStart: start, selectionEnd: end } = input;
  if (sign.endsWith("∞")) input.setRangeText(input.value === "−" ? "−∞" : sign, 0, input.value.length, "end");
  else if (sign === "⌫") input.setRangeText("", start === end ? Math.max(start - 1, 0) : start, end, "end");
  else input.setRangeText(sign, start, end, "end");
  answer(asked, input.value);
}

/** In the tree, an arrow key goes to another node. In a field, it is the field's. */
const toward = (neighbour) => (event) => {
  if (event.target.matches?.("input")) return false;
  const row = data.quiz.nodes.filter((node) => node.depth === asked.node.depth);
  [asked, verdict] = [firstOf(neighbour(asked.node, row, row.indexOf(asked.node)) ?? asked.node), null];
  showQuiz();
};

const quizActions = {
  previous: () => advance(-1),
  next: () => advance(1),
  pruned: () => prune(asked.node),
  check,
  zoom() {
    press("zoom", !isPressed("zoom"));
    ask(asked, verdict);
  },
  help: () => byId("rules").showModal(),
  close: () => byId("rules").close(),
  clear() {
    byId("rules").close();
    remember("answers", "");
    [asked, marks] = [questions[0], new Map()];
    enter(quiz);
  },
  solution: () => enter(player),
  return() {
    remember("step", "");
    enter(quiz);
  },
};

const quiz = {
  name: "quiz",
  redraw: showQuiz,
  restore() {
    pause();
    const saved = new Map((address.get("answers") ?? "").split("*").map((each) => each.split("_")));
    for (const question of questions) {
      if ((question.answer || "") !== (saved.get(question.id) ?? "")) marks.delete(question);
      question.answer = saved.get(question.id);
    }
    if (self === parent || document.hasFocus()) ask(asked);
    else showQuiz(); // a frame must not take the focus from its notebook
  },
  keys: {
    // From the tree, Enter first opens the node's own field.
    Enter: (event) => (event.target === byId("sheet") && inputFor(asked) ? ask(asked) : advance(event.shiftKey ? -1 : 1)),
    Escape: () => byId("sheet").focus({ preventScroll: true }),
    ArrowLeft: toward((node, row, at) => row[at - 1]),
    ArrowRight: toward((node, row, at) => row[at + 1]),
    ArrowUp: toward((node) => node.parent),
    ArrowDown: toward((node) => node.children[0]),
    x: quizActions.pruned,
    c: check,
    z: quizActions.zoom,
    s: quizActions.solution,
  },
};
player.keys.s = quizActions.return;

onClicks(quizActions);
byId("sheet").addEventListener("click", (event) => {
  const { node, isOnEdge } = sheet.nearest(event);
  const first = firstOf(node);
  const isOnValue = first.field === "alpha" && !marks.get(first) && event.target.matches(".shape, .value");
  if (isOnEdge) prune(node);
  else ask(isOnValue ? node.asked.value : first);
});
for (const field of FIELDS) {
  // A phone's own keyboard would cover the tree, and has no ∞.
  const input = update(byId(field), { inputmode: "none", autocomplete: "off", spellcheck: false });
  input.addEventListener("input", () => answer(asked.node.asked[field], input.value.replace(/[*_]/g, "").trimStart()));
  input.addEventListener("focus", () => asked.field === field || ask(asked.node.asked[field]));
}
for (const sign of KEYPAD) {
  const key = update(byId("keypad").appendChild(document.createElement("button")), { tabindex: -1 });
  key.textContent = sign;
  key.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps the focus
  key.addEventListener("click", () => tap(sign));
}

byId("return").hidden = false;
enter(address.has("step") ? player : quiz);
