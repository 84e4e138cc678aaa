// Builds elements. Words only ever become text nodes, so a name can never be markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

export function button(label, detail, onTap, className = "") {
  const element = make("button", className, label, detail && make("small", "", detail));
  element.disabled = !onTap;
  if (onTap) element.addEventListener("click", onTap);
  return element;
}

export const colourOf = (seat) => (seat ? `player p${((seat - 1) % 12) + 1}` : "");

let seats = new Map();
let anyName = /(?!)/;
export function learnNames(players) {
  seats = new Map(players.map(({ name, seat }) => [name, seat]));
  const names = [...seats.keys()].sort((one, other) => other.length - one.length);
  const escaped = names.map((name) => name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  // The first group stands in for a look-behind, which older iPhones do not have.
  anyName = new RegExp(`(^|[^\\p{L}\\p{N}])(${escaped.join("|")})(?![\\p{L}\\p{N}])`, "u");
}

// Names take their player's colour. It goes by the words alone, so it tells nothing that they do not.
export function painted(text) {
  const parts = text.split(anyName).map((part, at) => (at % 3 === 2 ? make("span", colourOf(seats.get(part)), part) : part));
  return make("span", "", ...parts);
}

export const note = ({ title, text }) => make("p", "", title && make("b", "title", painted(title), " "), painted(text));
export const titled = (title, parts) => (parts.length ? [make("h2", "", title), ...parts] : []);
export const signed = (points) => `${points > 0 ? "+" : ""}${points}`;

// What has not changed is left alone, so that news from another seat cannot take a button from under a finger.
const drawn = new WeakMap();
export function fill(element, data, build) {
  const key = JSON.stringify([data, [...seats].sort()]);
  if (drawn.get(element) !== key) element.replaceChildren(...build(data).filter(Boolean));
  drawn.set(element, key);
}
