// Asks for a move, one question at a time. Typed words are kept as drafts until the move is made.

import { button, byId, colourOf, make } from "/dom.js";
import { draftsOf, keepDraft } from "/drafts.js";
import { ask } from "/link.js";
import { raiseMessages, refuse, tell } from "/messages.js";

const DOUBLE_TAP = 400;
const dialog = byId("form");
let form = null;

export const isFormOpen = () => dialog.open;

// Opens the form of a move. `answers` holds any answers that the tapped button has already given.
export function begin(move, stamp, answers = []) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  // `parts` are the elements of the open question, and `asked` names the draft of each answer that has one.
  form = { id, stamp, action: move.action, secret: move.secret, given: answers.length, parts: null, isPutAway: false, asked: [] };
  send(answers);
}

function takeDown() {
  dialog.close();
  dialog.replaceChildren();
  raiseMessages();
}

function putUp() {
  dialog.className = form.secret ? "private" : "";
  dialog.replaceChildren(...form.parts);
  if (!dialog.open) dialog.showModal();
  raiseMessages();
  dialog.querySelector("input")?.focus();
}

export function closeForm() {
  form = null;
  takeDown();
}

// Removes a half-filled secret form from the document when the secrets are hidden. `bringBackForm` restores it.
export function putAwaySecretForm() {
  if (!form?.secret) return;
  form.isPutAway = true;
  takeDown();
}

// Reopens a form that was put away, only from the place where it was begun. A note can wait for any length
// of time, and another move only until the game moves on.
export function bringBackForm(seat, { isNote }) {
  if (!form?.isPutAway || !form.parts || isNote !== (form.action === seat.note_action)) return;
  if (!isNote && form.stamp.split(".")[0] !== seat.stamp.split(".")[0]) return closeForm();
  form.isPutAway = false;
  putUp();
}

// Sends the answers so far to the laptop, and shows its reply: the next question, a refusal or the outcome.
// `sure` confirms the move. `earlier` is the answer that Back has taken back, to be shown again.
async function send(answers, { sure = false, earlier } = {}) {
  const sentForm = form;
  if (!sentForm || sentForm.busy) return;
  sentForm.busy = true;
  const reply = await ask("/move", { id: sentForm.id, stamp: sentForm.stamp, action: sentForm.action, answers, sure });
  sentForm.busy = false;
  const isCurrent = form === sentForm;
  const isShowing = isCurrent && !sentForm.isPutAway;
  const drafts = sentForm.asked.slice(0, answers.length + 1).filter(Boolean);
  if (reply.done) {
    if (isCurrent) closeForm();
    for (const question of drafts) keepDraft(sentForm.action, question, "");
    tell(reply.told || "Done.");
  } else if (reply.error) {
    const staysOpen = sentForm.parts && !reply.stale;
    if (isCurrent && !staysOpen) closeForm();
    if (staysOpen) showError(sentForm, reply.error);
    if (isShowing && staysOpen) return;
    const kept = drafts.some((question) => draftsOf(sentForm.action)[question]) ? " What you typed is kept as a draft." : "";
    // With the secrets hidden, even the reason for a refusal could give one away.
    if (isShowing || !sentForm.secret) refuse(reply.error + kept, sentForm.secret);
    else if (sure) refuse(`Your move was not made.${kept}`, false);
  } else if (isCurrent) {
    sentForm.parts = formParts(reply, answers, earlier);
    if (isShowing) putUp();
  }
}

function showError({ parts }, text) {
  const error = parts.find((part) => part.matches(".error"));
  error.textContent = text;
  error.nextElementSibling?.scrollIntoView({ block: "nearest" });
}

// Returns the buttons of a question that takes several choices, and a function that reads what is marked.
function askSeveral({ choices, repeats }, earlier = []) {
  let picked = [...earlier].filter((key) => choices.some((choice) => choice.key === key && !choice.closed));
  const timesOf = (key) => picked.filter((one) => one === key).length;
  const fields = choices.map(({ key, label, closed }) => {
    const mark = () => {
      element.setAttribute("aria-pressed", timesOf(key) > 0);
      element.textContent = timesOf(key) > 1 ? `${label} ×${timesOf(key)}` : timesOf(key) ? `✓ ${label}` : label;
    };
    const element = button(label, closed, !closed && (() => {
      const isFull = timesOf(key) >= (repeats ? 5 : 1);
      picked = isFull ? picked.filter((one) => one !== key) : [...picked, key];
      mark();
    }));
    if (timesOf(key)) mark();
    return element;
  });
  return { fields, value: () => picked };
}

// Returns the input of a typed question, and a function that reads it. A number is filled in again only after
// Back, and text is filled in from its draft whenever its question is asked.
function askTyped({ style, prompt }, earlier = "", step, submit) {
  const input = make("input");
  Object.assign(input, { maxLength: 500, autocomplete: "off", ariaLabel: prompt, inputMode: style === "number" ? "numeric" : "text" });
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && submit(input.value));
  const value = () => input.value;
  if (style === "number") return { fields: [Object.assign(input, { value: earlier })], value };
  const { action, asked } = form;
  const question = (asked[step] = asked.includes(prompt) ? `${prompt} ${step}` : prompt);
  const keep = () => {
    keepDraft(action, question, input.value);
    discard.hidden = !input.value;
  };
  const discard = button("Discard", "", () => {
    input.value = "";
    keep();
    input.focus();
  });
  input.value = draftsOf(action)[question] ?? "";
  discard.hidden = !input.value;
  input.addEventListener("input", keep);
  return { fields: [input], value, discard };
}

// Returns the elements of one step of a form: the answers so far, the question or confirmation, and the buttons.
function formParts({ title, trail, question, confirm }, answers, earlier) {
  const answer = (value) => send([...answers, value]);
  form.asked.length = answers.length;
  let asking = { fields: [] };
  let onward = null;
  if (!question) {
    onward = button("Yes, do it", "", () => send(answers, { sure: true }), "main");
    onward.disabled = true; // or a double tap on the last answer would confirm it too
    setTimeout(() => (onward.disabled = false), DOUBLE_TAP);
  } else if (question.style === "pick") {
    asking.fields = question.choices.map(({ key, label, closed, seat }) => button(label, closed, !closed && (() => answer(key)), colourOf(seat)));
  } else {
    asking = question.style === "several" ? askSeveral(question, earlier) : askTyped(question, earlier, answers.length, answer);
    onward = button("Go on", "", () => answer(asking.value()), "main");
  }
  const back = answers.length > form.given
    ? button("Back", "", () => send(answers.slice(0, -1), { earlier: answers.at(-1) }))
    : button("Cancel", "", closeForm);
  const prompt = question ? question.prompt : confirm;
  return [
    make("h2", "", title),
    ...trail.map(([asked, given]) => make("p", "", make("span", "muted", asked + " "), make("b", "", given))),
    prompt && make("p", question ? "" : "warning", make("b", "", prompt)),
    ...asking.fields,
    Object.assign(make("p", "error"), { role: "alert" }),
    make("div", "pair", back, asking.discard, onward),
  ].filter(Boolean);
}

dialog.addEventListener("cancel", closeForm);
