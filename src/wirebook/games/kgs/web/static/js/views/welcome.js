// The first page: play as a guest, log in or register.

import * as draw from "../board/drawing.js";
import { h, submitted } from "../dom.js";
import { Position } from "../model/position.js";
import { enter, session } from "../model/session.js";
import { route } from "../screen.js";
import { field, segments } from "./parts.js";

const DIAGRAM = ["", "....OX", "..O.OXX", "...OX.X", "..O.OX", "...OOX.X", "..OXX", "..OX"];
const guestName = `guest${Math.floor(1000 + Math.random() * 9000)}`;

/** @type {"guest" | "login" | "register"} */
let how = "guest";

function picture() {
  const position = new Position(9);
  DIAGRAM.forEach((row, y) =>
    [...row].forEach((sign, x) => sign !== "." && position.set({ x, y }, sign === "X" ? "black" : "white")),
  );
  return h(
    "svg.board",
    { viewBox: draw.viewBox(9, 0.8), "aria-hidden": true },
    draw.grid(9),
    draw.stones(position),
  );
}

export function welcomePage() {
  const watching = route().page === "game";
  const waiting = session.state === "entering" && !session.problem;
  const action = {
    guest: watching ? "Watch as a guest" : "Play as a guest",
    login: "Log in",
    register: "Create account",
  };
  const choose = (/** @type {typeof how} */ way) => {
    how = way;
    session.problem = "";
  };
  return h(
    "main.welcome",
    {},
    picture(),
    h(
      "div.stack",
      {},
      h("h1", {}, "Wirebook Go"),
      h(
        "p.lead",
        {},
        watching
          ? "You have a link to a game. Pick a name to see it."
          : "Play, watch and review games of Go.",
      ),
      segments(
        "How to enter",
        [
          ["guest", "Guest"],
          ["login", "Log in"],
          ["register", "Register"],
        ],
        how,
        choose,
      ),
      h(
        "form.stack",
        { key: how, onsubmit: submitted(({ name, password = "" }) => enter(how, name.trim(), password)) },
        field("Name", {
          name: "name",
          value: how === "guest" ? guestName : "",
          required: true,
          pattern: " *[A-Za-z][A-Za-z0-9_\\-]{0,9} *",
          title: "A letter, then up to nine more letters, digits, _ or -",
          autocomplete: "username",
          autocapitalize: "none",
          spellcheck: "false",
        }),
        how !== "guest" &&
          field("Password", {
            name: "password",
            type: "password",
            required: true,
            autocomplete: how === "login" ? "current-password" : "new-password",
          }),
        session.problem && h("p.error", { role: "alert" }, session.problem),
        h("button.primary", { disabled: waiting }, waiting ? "Logging in…" : action[how]),
        waiting &&
          how === "login" &&
          h("p.faint.slow", { role: "status" }, "After wrong passwords, the server makes a login wait."),
        how === "guest" && h("p.faint", {}, "Register later to keep your name and games."),
      ),
    ),
  );
}
