// Starts the page.

import { render } from "./dom.js";
import { connect, listen } from "./model/connection.js";
import { lookUp } from "./model/profiles.js";
import { refreshRoom, visitRoom } from "./model/rooms.js";
import { endTokens, session } from "./model/session.js";
import { tableAt, tables, visitGame } from "./model/tables.js";
import { closeDialog, redraw, route, screen } from "./screen.js";
import { raiseShield } from "./shield.js";
import { login, settings } from "./storage.js";
import { soundClock } from "./views/game/players.js";
import { stepByKey } from "./views/game/moves.js";
import { app, title } from "./views/shell.js";

const TICK_MS = 200;
const root = /** @type {HTMLElement} */ (document.getElementById("app"));

screen.draw = () => {
  document.title = title();
  document.documentElement.dataset.theme = settings.theme ?? "";
  render(root, app());
};

/** Fetches what the address names. */
function visit() {
  const { page, subject } = route();
  if (session.state !== "online") return;
  if (page === "game") visitGame(subject);
  else if (page === "user") lookUp(subject.slice(0, 10));
  else if (page === "room" && /^\d{1,5}$/.test(subject)) visitRoom(Number(subject) & 0xffff);
  if (page === "room") refreshRoom();
}

listen({ login_done: visit });
addEventListener("hashchange", () => {
  closeDialog();
  visit();
  scrollTo(0, 0);
});
addEventListener("keydown", (event) => {
  const table = route().page === "game" && tableAt(route().subject);
  if (table) stepByKey(table, event);
});

addEventListener("click", raiseShield, { capture: true });

// Handlers only change state; whatever the user does is followed by a redraw.
for (const event of [
  "hashchange",
  "click",
  "input",
  "change",
  "keydown",
  "submit",
  "close",
  "visibilitychange",
]) {
  addEventListener(event, redraw, { capture: true });
}

setInterval(() => {
  const timed = tables().filter((table) => table.running && table.clock(table.running));
  timed.forEach(soundClock);
  if (timed.length && route().page === "game") redraw();
}, TICK_MS);

endTokens();
if (login) connect();
screen.draw();
