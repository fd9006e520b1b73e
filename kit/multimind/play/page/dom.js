// Small things that every part of the page uses. Text only ever enters it as text nodes.

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

function draw(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  element.append(...children);
  return element;
}

const button = (label, onclick, className = "") => make("button", { type: "button", onclick, className }, label);
const heading = (text) => make("h2", { tabIndex: -1 }, text);
const field = (label, control, hint) => make("label", { className: "field" }, make("span", {}, label), control, hint && make("small", {}, hint));
const fold = (title, ...children) => make("details", {}, make("summary", {}, title), ...children);
const titled = (word) => word[0].toUpperCase() + word.slice(1);
const percent = (share) => `${Math.round(100 * share)}%`;

const SEAT_COLOURS = ["#0b66a6", "#b34700", "#00735a", "#8f3f8f", "#7a6200", "#b3263e", "#4b53b8", "#2f6f7e", "#6b4a2f", "#555e6b"];

function nameTag(game, seat) {
  const tag = make("b", { className: "name" }, game.players[seat], seat === game.seat && " (you)");
  tag.style.background = SEAT_COLOURS[seat];
  return tag;
}

// What the browser keeps for this page. It may refuse to store anything.
const memory = (storage) => ({
  get(name) {
    try { return JSON.parse(window[storage].getItem(`multimind ${location.pathname} ${name}`)); } catch { return null; }
  },
  set(name, value) {
    const key = `multimind ${location.pathname} ${name}`;
    try { value === null ? window[storage].removeItem(key) : window[storage].setItem(key, JSON.stringify(value)); } catch { /* then it is forgotten */ }
  },
});
const remembered = memory("sessionStorage");  // by this tab

// A study's words do not outlast the tab, since the next visitor may be another person.
const drafts = (game) => game.study ? remembered : memory("localStorage");
