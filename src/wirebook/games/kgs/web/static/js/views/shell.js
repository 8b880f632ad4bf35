// What surrounds every page: the bar of tabs, the state of the connection, dialogs and notices.

import { h } from "../dom.js";
import { offers } from "../model/offers.js";
import { logOut, session } from "../model/session.js";
import { Table } from "../model/table.js";
import { leaveTab, tableAt, tables, tabs } from "../model/tables.js";
import { endConversation, talk } from "../model/talk.js";
import { closeDialog, dismiss, go, linkTo, notify, openDialog, route, screen } from "../screen.js";
import { shield } from "../shield.js";
import { changeSettings, settings } from "../storage.js";
import { conversationPage } from "./chat.js";
import { gamePage } from "./game/page.js";
import { icon, iconButton } from "./icons.js";
import { lobbyPage } from "./lobby.js";
import { negotiationDialog } from "./offer.js";
import { button, confirmation } from "./parts.js";
import { profilePage } from "./profile.js";
import { welcomePage } from "./welcome.js";

/** @import {Bookmark} from "../model/table.js" */

const PAGES = { room: lobbyPage, game: gamePage, chat: conversationPage, user: profilePage };

export function title() {
  const myTurn = tables().some((table) => table.needsMe);
  const news =
    offers.negotiations.some(({ answered }) => !answered) || talk.conversations.some(({ unread }) => unread);
  return `${myTurn ? "Your move · " : news ? "● " : ""}Wirebook Go`;
}

export function app() {
  if (session.state === "out" || session.state === "entering") return [welcomePage()];
  const { page, subject } = route();
  const [negotiation] = offers.negotiations;
  const content = session.me.name ? PAGES[page](subject) : "";
  const dialog = screen.dialog?.();
  if (!dialog) closeDialog();
  return [
    bar(),
    h("div.connection", { role: "status" }, connectionNotice()),
    content,
    dialog ?? (negotiation ? negotiationDialog(negotiation) : ""),
    notices(),
    shield(),
  ];
}

function connectionNotice() {
  if (session.state === "reconnecting") return h("p.reconnecting", {}, "Connecting to the server…");
  if (session.state !== "ended") return undefined;
  return h(
    "p.row",
    {},
    h("span.grow", {}, session.problem),
    button("Continue here", () => location.reload()),
    button("Log out", logOut),
  );
}

/** A popover is the only thing that shows above a modal dialog, and only if it opens later. */
function notices() {
  const mounted = (/** @type {HTMLElement} */ element) => element.isConnected && element.showPopover();
  const list = screen.notices.map((notice) =>
    h(`p.notice.${notice.kind}`, { role: "alert", onclick: () => dismiss(notice) }, notice.text),
  );
  return list.length
    ? h("div.notices", { key: screen.notices.at(-1), popover: "manual", mounted }, list)
    : "";
}

function bar() {
  const dark = settings.theme
    ? settings.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  const { name } = session.me;
  const games = tabs.map((game) =>
    tab("game", game.address, game.title, game instanceof Table && game.needsMe && "Your move", () =>
      askToLeave(game),
    ),
  );
  const conversations = talk.conversations.map((conversation) =>
    tab("chat", conversation.name, `@${conversation.name}`, conversation.unread > 0 && "Unread", () => {
      if (location.hash === linkTo("chat", conversation.name)) go("#/");
      endConversation(conversation);
    }),
  );
  return h(
    "header.bar",
    {},
    h(
      "a.brand",
      { href: "#/", "aria-label": "Wirebook Go" },
      h("img", { src: "static/icon.svg", alt: "" }),
      h("span", {}, "Wirebook Go"),
    ),
    h("span.tab", { class: route().page === "room" && "current" }, h("a", { href: "#/" }, "Lobby")),
    h("nav", { "aria-label": "Open pages" }, games, conversations),
    iconButton(settings.muted ? "muted" : "sound", settings.muted ? "Turn sound on" : "Mute", {
      onclick: () => changeSettings({ muted: !settings.muted }),
    }),
    iconButton("theme", dark ? "Light colours" : "Dark colours", {
      onclick: () => changeSettings({ theme: dark ? "light" : "dark" }),
    }),
    name &&
      h(
        "a.button.quiet.account",
        { href: linkTo("user", name), "aria-label": "Your profile" },
        icon("user"),
        h("span", {}, name),
      ),
  );
}

/**
 * @param {import("../screen.js").Page} page @param {string} subject @param {string} label
 * @param {string | false} alert @param {() => void} close
 */
function tab(page, subject, label, alert, close) {
  const href = linkTo(page, subject);
  const current = location.hash === href;
  const reveal = (/** @type {Element} */ element) => current && element.scrollIntoView({ block: "nearest" });
  return h(
    "span.tab",
    { key: `${href} ${current}`, class: current && "current", mounted: reveal },
    h(
      "a",
      { href, "aria-current": current },
      alert && h("span.dot", { role: "img", "aria-label": alert }),
      h("span.label", {}, label),
    ),
    iconButton("close", `Close ${label}`, { onclick: close }),
  );
}

/** @param {Table | Bookmark} game */
function askToLeave(game) {
  const isOn = () => Boolean(tableAt(game.address)?.myColour) && tableAt(game.address)?.phase !== "over";
  if (isOn()) {
    const explanation = "The game waits for you, but your opponent may claim the win if you stay away.";
    const asking = confirmation("Leave this game?", explanation, "Leave", () =>
      leaveTab(tableAt(game.address) ?? game),
    );
    return openDialog(() => (isOn() ? asking() : undefined));
  }
  if (game instanceof Table && game.isMyBoard && game.game?.saved && !game.recorded)
    notify(`Your ${game.kind.toLowerCase()} is kept on your profile.`);
  leaveTab(game);
}
