// A move, asked one question at a time.

import { button, byId, colourOf, make, status } from "/dom.js";
import { ask } from "/link.js";

const DOUBLE_TAP = 400;
let form = null;

export const isFormOpen = () => byId("form").open;

// `answers` are those that the tap itself has given.
export function begin(move, stamp, answers = []) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  form = { id, stamp, action: move.action, secret: move.secret, given: answers.length, reply: null, putAway: null };
  send(answers);
}

export function closeForm() {
  form = null;
  byId("form").close();
  byId("form").replaceChildren();
}

// A secret move that is half made leaves the document with the secrets, and comes back with them.
export function putAwaySecretForm() {
  if (!form?.secret || form.putAway) return;
  if (!form.reply || form.busy) return closeForm();
  form.putAway = [...byId("form").children];
  byId("form").close();
  byId("form").replaceChildren();
}

// Only into the place that it was begun from, and only while its moment lasts.
export function bringBackForm(seat, { isNote }) {
  if (!form?.putAway || isNote !== (form.action === seat.note_action)) return;
  if (form.stamp.split(".")[0] !== seat.stamp.split(".")[0]) return closeForm();
  byId("form").replaceChildren(...form.putAway);
  form.putAway = null;
  byId("form").showModal();
}

async function send(answers, sure = false) {
  const own = form;
  if (!own || own.busy) return;
  own.busy = true;
  const reply = await ask("/move", { id: own.id, stamp: own.stamp, action: own.action, answers, sure });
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
    fields = question.choices.map(({ key, label, closed, seat }) =>
      button(label, closed, !closed && (() => answer(key)), colourOf(seat)));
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
    prompt && make("p", question ? "" : "warning", make("b", "", prompt)),
    ...fields,
    make("p", "error"),
    make("div", "pair", back, onward),
  ].filter(Boolean));
  if (!question) {
    onward.disabled = true; // or a double tap on the last answer would confirm it too
    setTimeout(() => (onward.disabled = false), DOUBLE_TAP);
  }
  byId("form").className = form.secret ? "private" : "";
  if (!isFormOpen()) byId("form").showModal();
  byId("form").querySelector("input")?.focus();
}

byId("form").addEventListener("cancel", closeForm);
