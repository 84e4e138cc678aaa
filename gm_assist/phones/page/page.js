// Listens to the table and draws what everyone may know.

import { byId, fill, make, note, status } from "/dom.js";
import { drawSeat, headers, isSeat } from "/seat.js";

const SILENCE = 12000; // more than two of the server's signs of life
let clock = null;
let listening = null;

function drawClock() {
  byId("clock").hidden = !clock;
  if (!clock) return;
  const left = Math.max(0, clock.left - (clock.running ? Math.floor((Date.now() - clock.at) / 1000) : 0));
  const two = (number) => String(number).padStart(2, "0");
  const minutes = Math.floor(left / 60);
  byId("time").textContent = `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`}:${two(left % 60)}`;
  byId("clock-label").textContent = !left ? "Time is up" : clock.running ? clock.label : "Paused";
  byId("clock").classList.toggle("late", left <= 30);
}

function playerRow(player) {
  const details = [...player.tags, ...(player.phone ? ["phone"] : [])].join(" · ");
  return make("li", player.out ? "out" : "",
    make("span", "mark", player.won ? "★" : player.out ? "✝" : player.active ? "▶" : ""),
    make("span", "", make("b", "", player.name), details && make("small", "", details)),
    make("span", "",
      player.vp !== null && make("b", "", `${player.vp} VP`),
      player.waiting && make("span", "waiting", ` ${player.waiting > 0 ? "+" : ""}${player.waiting}`)));
}

function draw({ table, seat }) {
  byId("game").hidden = !table;
  byId("stage").textContent = table ? table.stage : "No game is open at the laptop.";
  clock = table?.clock ? { ...table.clock, at: Date.now() } : null;
  drawClock();
  drawSeat(seat);
  if (!table) return;
  byId("title").textContent = document.title = table.title;
  fill(byId("now"), table.now, (notes) => notes.map(note));
  fill(byId("players"), table.players, (players) => players.map(playerRow));
  fill(byId("panel"), table.panel, ({ title, notes }) => (notes.length ? [make("h2", "", title), ...notes.map(note)] : []));
  fill(byId("reminders"), table.reminders, (notes) => (notes.length ? [make("h2", "", "Remember"), ...notes.map(note)] : []));
  fill(byId("log"), table.log, (lines) => lines.map((line) => make("li", "", line)));
}

// EventSource cannot send a header, and a token must not go in an address.
async function listen() {
  const own = (listening = new AbortController());
  let watchdog = setTimeout(() => own.abort(), SILENCE);
  let pause = 1000;
  try {
    const response = await fetch("/events", { headers: headers(), signal: own.signal });
    if (!response.ok) {
      pause = 4000;
      if (response.status === 401) draw({ table: null, seat: null });
      byId("stage").textContent = "";
      status((await response.json()).error);
      return;
    }
    status("");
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
        draw({ table: null, seat: null });
        byId("stage").textContent = "Too many pages are open. Reload to use this one.";
      } else if (latest) draw(JSON.parse(latest.slice(6)));
    }
  } catch {
    if (listening === own) status("The laptop cannot be reached. Trying again…");
  } finally {
    clearTimeout(watchdog);
    if (pause) setTimeout(() => listening === own && listen(), pause);
  }
}

document.body.classList.toggle("seat", isSeat);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  listening.abort(); // it may have died in the phone's sleep
  listen();
});
setInterval(drawClock, 250);
listen();
