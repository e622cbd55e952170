// What the player and the quiz have in common: the data, the theme, the address and the keys.
"use strict";

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const isPressed = (id) => byId(id).getAttribute("aria-pressed") === "true";
const press = (id, on) => byId(id).setAttribute("aria-pressed", on);

const stored = JSON.parse(byId("data").textContent);
const unsealed = (text) => new TextDecoder().decode(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)));
const data = typeof stored === "string" ? JSON.parse(unsealed(stored)) : stored;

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

// The part of the page that is on show. It can `restore` itself from the address and `redraw`, and has `keys`.
let mode = null;

function enter(wanted) {
  mode = wanted;
  document.body.className = mode.name;
  mode.restore();
}

function onClicks(actions) {
  for (const [id, action] of Object.entries(actions)) {
    byId(id).addEventListener("click", (event) => {
      if (event.detail) byId(id).blur(); // after a click of the mouse, Space and Enter are the page's again
      action();
    });
  }
}

addEventListener("keydown", (event) => {
  const action = mode.keys[event.key] ?? mode.keys[event.key.toLowerCase()];
  const isTyping = event.key.length === 1 && event.target.matches?.("input:not([type=range])");
  const isForTheControl = isTyping || ([" ", "Enter"].includes(event.key) && event.target.matches?.("button, select"));
  const isForTheBrowser = event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]");
  if (action && !isForTheControl && !isForTheBrowser && action(event) !== false) event.preventDefault();
});
addEventListener("resize", () => mode.redraw());

// The address holds the step and a student's answers, so both outlast a reload.
let address = new URLSearchParams(location.hash.slice(1));
let addressTimer = null;

function remember(name, text) {
  if (text) address.set(name, text);
  else address.delete(name);
  if (addressTimer === null) writeAddress();
}

/** Browsers limit how often the address may change, so after one change the next must wait. */
function writeAddress() {
  addressTimer = null;
  if (location.hash.slice(1) === `${address}`) return;
  try {
    history.replaceState(null, "", `#${address}`);
    addressTimer = setTimeout(writeAddress, 350);
  } catch {
    // A notebook's frame has no address of its own.
  }
}

addEventListener("hashchange", () => {
  address = new URLSearchParams(location.hash.slice(1));
  enter(data.quiz && !address.has("step") ? quiz : player);
});

function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  mode?.redraw();
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
onClicks({ theme: () => setTheme(!document.documentElement.classList.contains("dark")) });
setTheme(prefersDark.matches);
