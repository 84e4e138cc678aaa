// One seat's secrets and moves. Secrets are in the document only while they are showing.

import { button, byId, fill, make, note, status } from "/dom.js";

const HOLD = 400; // a longer press shows the secrets only until it ends
const IDLE = 30000;
export const isSeat = location.pathname === "/s";

let seat = null;
let showing = false;
let pressedAt = null;
let idle;
let form = null;

// The tab keeps its own token, and the browser the last one, for a tab that is opened anew.
function readToken() {
  let token = location.hash.slice(1).toLowerCase().replace(/[^a-z0-9]/g, "");
  try {
    token ||= sessionStorage.token || localStorage.token || "";
    if (token) sessionStorage.token = localStorage.token = token;
    history.replaceState(null, "", "/s");
  } catch {
    // With no storage, the token stays in the address so that a reload still works.
  }
  return token || "none";
}
const token = isSeat ? readToken() : null;
export const headers = () => (token ? { Authorization: `Bearer ${token}` } : {});

async function post(path, body) {
  for (let tries = 0; tries < 3; tries++) {
    try {
      const giveUp = new AbortController();
      setTimeout(() => giveUp.abort(), 4000);
      // Some browsers send no Origin of their own under no-referrer.
      const how = { method: "POST", headers: headers(), signal: giveUp.signal, referrerPolicy: "strict-origin" };
      return await (await fetch(path, { ...how, body: JSON.stringify(body) })).json();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 500)); // the same id goes again, so it acts once
    }
  }
  return { error: "The laptop did not answer. Look at the log, and try again." };
}

function show(wanted) {
  showing = wanted;
  if (!wanted && form?.secret) closeForm();
  drawSeat(seat);
}

function touched() {
  clearTimeout(idle);
  idle = setTimeout(() => show(false), form ? 6 * IDLE : IDLE); // people haggle with a trade half made
}

const moveButton = (move) =>
  button(move.label, move.closed, !move.closed && (() => begin(move, [])), move.owed ? "main" : "");

function secretParts({ briefing, hand, moves, log }) {
  const play = moves.find((move) => move.action === "play" && hand.length);
  const cards = hand.map((held) =>
    button(`${held.label} ${held.name} (${held.side})`, held.closed ? `${held.text} ✗ ${held.closed}` : held.text,
      play && !held.closed && (() => begin(play, [`'${held.card}'`]))));
  const others = moves.filter((move) => move.secret && move !== play);
  const parts = [
    ...briefing.map(note),
    ...others.filter((move) => move.owed).map(moveButton),
    ...cards,
    ...others.filter((move) => !move.owed).map(moveButton),
    ...log.map((line) => make("small", "", line)),
  ];
  return parts.length ? parts : [make("p", "muted", "You have no secrets just now.")];
}

export function drawSeat(latest) {
  seat = latest;
  byId("own").hidden = !seat;
  if (!seat) closeForm();
  const { briefing, hand, moves, log } = seat ?? {};
  fill(byId("secrets"), seat && showing ? { briefing, hand, moves, log } : null, (own) => (own ? secretParts(own) : []));
  if (!seat) return;
  const called = seat.news || moves.some((move) => move.owed && move.secret);
  const hint = showing ? "" : seat.news ? "Something new. Tap or hold." : called ? "You have a choice to make." : "Tap, or hold.";
  byId("veil").hidden = !seat.has_secrets;
  byId("veil").className = called && !showing ? "main" : "";
  byId("veil").setAttribute("aria-expanded", showing);
  fill(byId("veil"), [showing, seat.name, hint], () => [`${showing ? "Hide" : "Show"} ${seat.name}'s secrets`, make("small", "", hint)]);
  fill(byId("moves"), moves.filter((move) => !move.secret), (open) => {
    const closed = open.filter((move) => move.closed);
    const reasons = closed.length && make("details", "", make("summary", "", "Not now"), ...closed.map(moveButton));
    return [...open.filter((move) => !move.closed).map(moveButton), reasons];
  });
  if (showing && seat.news) post("/seen", {});
}

function begin(move, answers) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  form = { id, stamp: seat.stamp, action: move.action, secret: move.secret, given: answers.length, reply: null };
  send(answers);
}

function closeForm() {
  form = null;
  byId("form").close();
  byId("form").replaceChildren();
}

async function send(answers, sure = false) {
  const own = form;
  if (!own || own.busy) return;
  own.busy = true;
  const reply = await post("/move", { id: own.id, stamp: own.stamp, action: own.action, answers, sure });
  own.busy = false;
  if (form !== own) return;
  if (reply.done || reply.stale || (reply.error && !own.reply)) {
    closeForm();
    status(reply.done ? reply.told || "Done." : reply.error, reply.done ? 4 : 8);
  } else if (reply.error) {
    byId("form").querySelector(".error").textContent = reply.error;
  } else {
    own.reply = reply;
    drawForm(reply, answers);
  }
}

function askSeveral({ choices, repeats }) {
  const picked = [];
  const buttons = choices.map(({ key, label, closed }) => {
    const element = button(label, closed, !closed && (() => {
      const times = picked.filter((one) => one === key).length;
      if (times && (!repeats || times >= 5)) picked.splice(0, picked.length, ...picked.filter((one) => one !== key));
      else picked.push(key);
      const now = picked.filter((one) => one === key).length;
      element.setAttribute("aria-pressed", now > 0);
      element.textContent = now > 1 ? `${label} ×${now}` : now ? `✓ ${label}` : label;
    }));
    return element;
  });
  return [buttons, () => picked];
}

function askText({ style, prompt }, submit) {
  const input = make("input");
  Object.assign(input, { maxLength: 500, autocomplete: "off", ariaLabel: prompt, inputMode: style === "number" ? "numeric" : "text" });
  input.addEventListener("keydown", (event) => event.key === "Enter" && submit(input.value));
  return [[input], () => input.value];
}

function drawForm({ title, trail, question, confirm }, answers) {
  const answer = (value) => send([...answers, value]);
  let fields = [];
  let onward = button("Yes, do it", "", () => send(answers, true), "main");
  if (question?.style === "pick") {
    fields = question.choices.map(({ key, label, closed }) => button(label, closed, !closed && (() => answer(key))));
    onward = null;
  } else if (question) {
    const [inputs, value] = (question.style === "several" ? askSeveral : askText)(question, answer);
    fields = inputs;
    onward = button("Go on", "", () => answer(value()), "main");
  }
  const back = answers.length > form.given
    ? button("Back", "", () => send(answers.slice(0, -1)))
    : button("Cancel", "", closeForm);
  const prompt = question ? question.prompt : confirm;
  byId("form").replaceChildren(...[
    make("h2", "", title),
    ...trail.map(([asked, given]) => make("p", "", make("span", "muted", asked + " "), make("b", "", given))),
    prompt && make("p", "", make("b", "", prompt)),
    ...fields,
    make("p", "error"),
    make("div", "pair", back, onward),
  ].filter(Boolean));
  if (!question) {
    onward.disabled = true; // or a double tap on the last answer would confirm it too
    setTimeout(() => (onward.disabled = false), HOLD);
  }
  touched();
  if (!byId("form").open) byId("form").showModal();
  byId("form").querySelector("input")?.focus();
}

if (isSeat) {
  const veil = byId("veil");
  veil.addEventListener("pointerdown", () => {
    pressedAt = showing ? null : Date.now();
    show(!showing);
  });
  for (const name of ["pointerup", "pointercancel"]) {
    addEventListener(name, () => {
      if (pressedAt && (name === "pointercancel" || Date.now() - pressedAt > HOLD)) show(false);
      pressedAt = null;
    });
  }
  veil.addEventListener("click", (event) => event.detail === 0 && show(!showing)); // from a keyboard
  veil.addEventListener("contextmenu", (event) => event.preventDefault());
  byId("form").addEventListener("cancel", closeForm);
  for (const name of ["pointerdown", "keydown"]) addEventListener(name, touched, true);
  document.addEventListener("visibilitychange", () => show(false));
  addEventListener("hashchange", () => location.reload());
}
