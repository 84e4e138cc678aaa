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

export const note = ({ title, text }) => make("p", "", title && make("b", "title", title + " "), text);

// What has not changed is left alone, so that news from another seat cannot take a button from under a finger.
const drawn = new WeakMap();
export function fill(element, data, build) {
  const key = JSON.stringify(data);
  if (drawn.get(element) !== key) element.replaceChildren(...build(data).filter(Boolean));
  drawn.set(element, key);
}

let clearing;
export function status(text, seconds) {
  clearTimeout(clearing);
  byId("status").textContent = text;
  if (seconds) clearing = setTimeout(() => status(""), seconds * 1000);
}
