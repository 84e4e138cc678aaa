// Keeps what a seat has typed and not yet sent. The browser stores it under the seat's token, so it outlasts
// a reload or a lost network, and another seat's link on the same phone does not bring it back.

import { token } from "/link.js";

const keyOf = (action) => `draft/${token}/${action}`;
const unstored = new Map(); // for a browser whose storage is switched off or full

// Returns an action's drafts, by the question that each answers.
export function draftsOf(action) {
  try {
    return unstored.get(action) ?? JSON.parse(localStorage.getItem(keyOf(action))) ?? {};
  } catch {
    return {};
  }
}

function store(action, drafts) {
  try {
    if (Object.keys(drafts).length) localStorage.setItem(keyOf(action), JSON.stringify(drafts));
    else localStorage.removeItem(keyOf(action));
    unstored.delete(action);
  } catch {
    unstored.set(action, drafts);
  }
}

// Stores the draft of one question of an action. An empty text discards the draft.
export function keepDraft(action, question, text) {
  const drafts = { ...draftsOf(action), [question]: text };
  if (!text.trim()) delete drafts[question];
  store(action, drafts);
}

export const discardDrafts = (action) => store(action, {});
