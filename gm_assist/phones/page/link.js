// The page's link to the laptop: its token, its requests, the stream of pictures and the heartbeat.

import { showConnection } from "/messages.js";

const SILENCE = 12000; // more than two of the server's signs of life
const HEARTBEAT = 4000;
export const isSeat = location.pathname === "/s";

// The token stays in the address, since a scanner's own browser hands only that to the real one.
function readToken() {
  let token = location.hash.slice(1).toLowerCase().replace(/[^a-z0-9]/g, "");
  try {
    token ||= sessionStorage.token || localStorage.token || "";
    if (token) sessionStorage.token = localStorage.token = token;
  } catch {
    // Storage can be switched off.
  }
  if (token) history.replaceState(history.state, "", `/s#${token}`);
  return token || "none";
}
export const token = isSeat ? readToken() : null;
const headers = isSeat ? { Authorization: `Bearer ${token}` } : {};

// With a body it is a POST.
export async function ask(path, body, tries = 3) {
  for (; tries > 0; tries--) {
    try {
      const giveUp = new AbortController();
      setTimeout(() => giveUp.abort(), 4000);
      // Some browsers send no Origin of their own under no-referrer.
      const how = { headers, signal: giveUp.signal, referrerPolicy: "strict-origin" };
      return await (await fetch(path, body ? { ...how, method: "POST", body: JSON.stringify(body) } : how)).json();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 500)); // the same id goes again, so it acts once
    }
  }
  return { error: "The laptop did not answer. Look at the log, and try again." };
}

let listening = null;

// EventSource cannot send a header, and a token must not go in a request's address.
async function listen(draw) {
  listening?.abort();
  const own = (listening = new AbortController());
  let watchdog = setTimeout(() => own.abort(), SILENCE);
  let pause = 1000;
  try {
    const response = await fetch("/events?heartbeat", { headers, signal: own.signal });
    showConnection("");
    if (!response.ok) {
      pause = 3000;
      const { error } = await response.json();
      if (response.status === 401) draw({ notice: error });
      else showConnection(error);
      return;
    }
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    let buffer = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => own.abort(), SILENCE);
      const events = (buffer + decoder.decode(chunk.value, { stream: true })).split("\n\n");
      buffer = events.pop();
      const latest = events.filter((event) => event.startsWith("data: ")).pop();
      if (events.includes(": replaced")) {
        pause = null; // or the pages would close one another for ever
        draw({ notice: "Too many pages are open. Reload to use this one." });
      } else if (latest) draw(JSON.parse(latest.slice(6)));
    }
  } catch {
    if (listening === own) showConnection("The laptop cannot be reached. Trying again…");
  } finally {
    clearTimeout(watchdog);
    if (pause) setTimeout(() => listening === own && listen(draw), pause);
  }
}

export function follow(draw) {
  const wake = () => document.hidden || listen(draw); // the stream may have died in the phone's sleep
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("pageshow", (event) => event.persisted && wake());
  addEventListener("hashchange", () => location.reload());
  if (isSeat) setInterval(() => document.hidden || ask("/heartbeat", {}, 1), HEARTBEAT);
  listen(draw);
}
