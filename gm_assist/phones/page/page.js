// Starts the page, and hands each state of the game that the laptop sends to the modules that draw it.

import { catchBack } from "/back.js";
import { byId, learnNames } from "/dom.js";
import { closeForm, isFormOpen } from "/form.js";
import { follow, isSeat } from "/link.js";
import { drawSeat, hideSecrets, tabTitle } from "/seat.js";
import { closeSheet, drawTools } from "/sheets.js";
import { drawTable } from "/table.js";
import { fitTheScreen, wideScreen } from "/tv.js";

let last = null;

function draw(payload) {
  const { table = null, seat = null, notice = "No game is open at the laptop." } = (last = payload);
  const isTv = !isSeat && wideScreen.matches;
  document.documentElement.classList.toggle("tv", isTv);
  byId("game").hidden = !table;
  byId("notice").textContent = table ? "" : notice;
  if (table) learnNames(table.players);
  drawTable(table, seat, isTv);
  drawSeat(seat);
  drawTools(table, seat);
  document.title = [tabTitle(seat), table?.title ?? "gm-assist"].filter(Boolean).join(" · ");
  fitTheScreen(isTv);
}

if (!isSeat) addEventListener("resize", () => last && draw(last));
catchBack([
  { isOpen: isFormOpen, close: closeForm },
  { isOpen: () => byId("sheet").open, close: closeSheet },
  { isOpen: () => byId("secrets").hasChildNodes(), close: hideSecrets },
]);
follow(draw);
