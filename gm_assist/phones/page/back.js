// Makes the browser's Back close what is open on the page, one layer at a time, before it leaves the page.

import { isSeat } from "/link.js";
import { tell } from "/messages.js";

const depth = () => history.state?.depth ?? 0;

// Starts to intercept the Back button.
// `layers` are the things that can be open, the topmost first. Each has `isOpen` and `close`.
export function catchBack(layers) {
  let last = depth();

  // Browsers skip the entries that a page adds without a tap, so each tap adds enough for every layer.
  function addEntries(wanted) {
    while (depth() < wanted) history.pushState({ depth: depth() + 1 }, "");
    last = depth();
  }

  addEventListener("popstate", () => {
    const wentBack = depth() < last;
    last = depth();
    if (!wentBack) return;
    const top = layers.find((layer) => layer.isOpen());
    if (top) return top.close();
    tell("Go back once more to leave this page.");
    if (last) history.go(-last);
  });
  addEventListener("click", () => addEntries(layers.length + 1), true);
  if (isSeat) addEntries(1);
}
