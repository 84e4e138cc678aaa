// Draws the sheets that open over the page: the rules, the ledger and a seat's private notes.

import { button, byId, fill, make, note, painted, signed, titled } from "/dom.js";
import { discardDrafts, draftsOf } from "/drafts.js";
import { begin, bringBackForm } from "/form.js";
import { ask } from "/link.js";
import { raiseMessages } from "/messages.js";

const TYPING = 250;
let seat = null;
let sheet = null;

export function closeSheet() {
  sheet = null;
  byId("sheet").close();
  byId("sheet").replaceChildren();
  raiseMessages();
}

export const closeSecretSheet = () => sheet?.secret && closeSheet();

// Opens a sheet. `load` returns the elements of its body, and is called again whenever the game changes.
function open(title, load, { secret = false, above = null } = {}) {
  const body = make("div", "body");
  let asked = 0;
  const refresh = async () => {
    const request = ++asked;
    const parts = await load();
    if (request === asked) body.replaceChildren(...parts.filter(Boolean));
  };
  sheet = { secret, refresh };
  byId("sheet").className = secret ? "private" : "";
  byId("sheet").replaceChildren(...[make("div", "top", make("h2", "", title), button("Close", "", closeSheet)), above, body].filter(Boolean));
  byId("sheet").showModal();
  raiseMessages();
  refresh();
}

const quiet = (text) => make("p", "muted", text);

function openRules() {
  const input = Object.assign(make("input"), { type: "search", placeholder: "A word, a card or a question", ariaLabel: "Search the rules" });
  const search = (words) => {
    input.value = words;
    sheet?.refresh();
  };
  let typing;
  input.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => sheet?.refresh(), TYPING);
  });
  open("Rules", async () => {
    const { found, titles, error } = await ask(`/rules?q=${encodeURIComponent(input.value.slice(0, 200))}`);
    if (error) return [quiet(error)];
    if (found.length) return found.flatMap(({ title, notes }) => [make("h3", "", painted(title)), ...notes.map(note)]);
    return [input.value.trim() && quiet("Nothing matches that."), ...titles.map((title) => button(title, "", () => search(title)))];
  }, { above: input });
}

function ledgerRow({ name, points, why, turn, void: isVoid }) {
  const when = turn === undefined ? "" : turn ? `Turn ${turn} · ` : "Set-up · ";
  return make("div", `entry ${isVoid ? "void" : ""}`, make("b", "", signed(points)),
    make("p", "", make("b", "", painted(name)), make("small", "", when, isVoid && "void: ", painted(why))));
}

function openLedger() {
  open("Ledger", async () => {
    const { lines, due, error } = await ask("/ledger");
    if (error) return [quiet(error)];
    const scored = titled("Scored, the newest first", lines.reverse().map(ledgerRow));
    return [...titled("Due as things stand", due.map(ledgerRow)), ...scored, !lines.length && quiet("Nothing is scored yet.")];
  });
}

function openNotes() {
  open("Private notes", () => {
    const move = seat.moves.find(({ action }) => action === seat.note_action);
    const [draft] = Object.values(draftsOf(seat.note_action));
    const discard = () => {
      discardDrafts(seat.note_action);
      sheet.refresh();
    };
    const write = move && button(move.label, move.closed || (draft && `Draft: ${draft}`), !move.closed && (() => begin(move, seat.stamp)), "main");
    const notes = seat.notes.map((text) => note({ text })).reverse();
    return [write, draft && button("Discard the draft", "", discard), ...notes, !notes.length && quiet("Only you, and a referee if there is one, can read what you write here.")];
  }, { secret: true });
  bringBackForm(seat, { isNote: true });
}

let shown = "";
export function drawTools(table, latest) {
  seat = latest;
  if (!table || (!seat && sheet?.secret)) return closeSheet();
  fill(byId("tools"), [table.has_ledger, Boolean(seat)], ([hasLedger, hasNotes]) => [
    button("Rules", "", openRules),
    hasLedger && button("Ledger", "", openLedger),
    hasNotes && button("Notes", "", openNotes),
  ]);
  const now = JSON.stringify([table.stage, table.log[0], table.players.map(({ vp, waiting }) => [vp, waiting]), seat?.notes]);
  if (now !== shown) sheet?.refresh();
  shown = now;
}

byId("sheet").addEventListener("cancel", closeSheet);
byId("form").addEventListener("close", () => sheet?.secret && sheet.refresh()); // the draft may have changed
