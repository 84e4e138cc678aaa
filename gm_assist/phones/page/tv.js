// Makes the public page fit a screen that nobody can scroll. A box's letters shrink as far as can still be
// read across a room; if its lines do not fit even then, they take turns.

import { byId } from "/dom.js";

export const wideScreen = matchMedia("(min-width: 900px) and (orientation: landscape)");
const TURN = 8000;
const SMALLEST = { headline: 0.3, now: 0.85, players: 0.45, latest: 0.85, panel: 0.85 };
let turn = 0;
let isTv = false;

const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

const cutsAName = (box) => [...box.querySelectorAll(".name")].some((name) => name.scrollWidth > name.clientWidth);

function shrink(box, smallest) {
  for (let scale = 1; (overflows(box) || (scale > 0.6 && cutsAName(box))) && scale > smallest; ) {
    scale = Math.max(scale - 0.05, smallest);
    box.style.setProperty("--scale", scale);
  }
}

function takeTurns(box) {
  const lines = [...box.querySelectorAll(":scope > p, :scope > h2:not(:first-child)")];
  const show = (page) => lines.forEach((line) => (line.hidden = !page.includes(line)));
  const pages = [[]];
  for (const line of lines) {
    const page = pages[pages.length - 1];
    show([...page, line]);
    if (!(overflows(box) && page.length)) page.push(line);
    else pages.push([...(page.length > 1 && page.at(-1).tagName === "H2" ? [page.pop()] : []), line]);
  }
  show(pages[turn % pages.length]);
  const heading = box.querySelector("h2");
  if (heading) heading.dataset.page = ` ${(turn % pages.length) + 1}/${pages.length}`;
}

export function fitTheScreen(wanted) {
  isTv = wanted;
  byId("players").className = byId("players").children.length > 6 ? "many" : "";
  for (const box of Object.keys(SMALLEST).map(byId)) {
    box.style.removeProperty("--scale");
    for (const line of box.children) {
      line.hidden = false;
      delete line.dataset.page;
    }
  }
  if (!isTv) return;
  for (const [id, smallest] of Object.entries(SMALLEST)) {
    shrink(byId(id), smallest);
    if (!overflows(byId(id))) continue;
    if (id === "players") byId(id).classList.add("bare");
    else if (id !== "headline") takeTurns(byId(id));
  }
}

setInterval(() => {
  turn++;
  fitTheScreen(isTv);
}, TURN);
