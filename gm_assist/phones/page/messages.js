// Shows the messages that must not be missed, wherever the person is looking: the outcome of a move, a lost
// connection, and any call (a prompt for this player to act) that has scrolled out of sight or is covered.

import { byId } from "/dom.js";

const CONFIRMATION = 4000;
const [messages, status, pinned] = ["messages", "status", "pinned-call"].map(byId);
let connection = "";
let message = null;
let clearing;
let calls = [];
let callsBeforeForm = [];

function draw() {
  status.textContent = [message?.text, connection].filter(Boolean).join(" ");
  status.className = message?.isRefusal ? "refusal" : "";
  // A form may be the answer to a call, so it is interrupted only by calls that came after it opened.
  const isInForm = byId("form").open;
  callsBeforeForm = isInForm ? callsBeforeForm.filter((call) => calls.includes(call)) : calls;
  const isOutOfSight = isInForm || byId("sheet").open || byId("game").getBoundingClientRect().top < 0;
  const missed = isOutOfSight ? calls.filter((call) => !(isInForm && callsBeforeForm.includes(call))) : [];
  pinned.hidden = !missed.length;
  pinned.disabled = isInForm;
  pinned.textContent = missed.length ? `↑ ${missed[0]}${missed.length > 1 ? `, and ${missed.length - 1} more` : ""}` : "";
}

// Moves the messages into the topmost open dialog, since nothing can be drawn over a modal dialog.
// Call this whenever a dialog opens or closes.
export function raiseMessages() {
  const top = [byId("form"), byId("sheet")].find((dialog) => dialog.open) ?? document.body;
  if (messages.parentElement !== top) top.append(messages);
  draw();
}

function setMessage(latest) {
  clearTimeout(clearing);
  message = latest;
  draw();
}

export function tell(text) {
  setMessage({ text });
  clearing = setTimeout(() => setMessage(null), CONFIRMATION);
}

// Shows why a move was refused, until the next tap.
export const refuse = (text, isSecret) => setMessage({ text, isRefusal: true, isSecret });
export const clearSecretMessage = () => message?.isSecret && setMessage(null);

export function showConnection(text) {
  connection = text;
  draw();
}

export function pinCalls(latest) {
  calls = latest;
  draw();
}

addEventListener("scroll", draw, { passive: true });
// The second half of a double tap must not take away the answer to the first.
addEventListener("click", (event) => event.detail < 2 && message?.isRefusal && setMessage(null), true);
