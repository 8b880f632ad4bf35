// A person's page: who they are, their rank over time and their past games.

import { stoneIcon } from "../board/drawing.js";
import { h } from "../dom.js";
import { request } from "../model/connection.js";
import { fetchHistory, profile } from "../model/profiles.js";
import { confirmPassword, isGuest, isMe, logOut, sameName, wirePassword } from "../model/session.js";
import { closeDialogOnce, linkTo, notify, openDialog } from "../screen.js";
import { capitalised, dateName, resultOf, sizeName, typeName } from "../words.js";
import { rankGraph } from "./graph.js";
import { button, checkbox, confirmation, dialog, dialogButtons, field, rankBadge } from "./parts.js";

/** @import {GameRecord, ServerMessages} from "../../../protocol.js" */

/** @param {string} name */
export function profilePage(name) {
  const { info, unknown, picture, graph, games, more } = profile;
  if (unknown) return h("main.profile", {}, h("p.empty", {}, `Nobody here is called ${name}.`));
  if (!info || !sameName(info.user.name, name)) return h("main.profile");
  const { user, realname, email, homepage, regdate, lastlogin } = info;
  const facts = [
    realname,
    user.flags.includes("robot") && "Bot",
    regdate ? `Member since ${dateName(regdate)}` : "Guest",
    user.flags.includes("online") ? "Online" : lastlogin && `Last seen ${dateName(lastlogin)}`,
  ];
  const contacts = [email, homepage].filter(Boolean).join(" · ");
  return h(
    "main.profile",
    {},
    h(
      "section.card.stack",
      {},
      h(
        "header.row",
        {},
        picture
          ? h("img.portrait", { src: picture, alt: "" })
          : h("span.portrait", { "aria-hidden": true }, user.name[0]),
        h(
          "div.grow",
          {},
          h("h1.user", {}, user.name, rankBadge(user)),
          h("p.faint", {}, facts.filter(Boolean).join(" · ")),
        ),
        h(
          "div.row",
          {},
          isMe(name) ? ownButtons(info) : h("a.button", { href: linkTo("chat", user.name) }, "Message"),
        ),
      ),
      info.info && h("p.prose", {}, info.info),
      contacts && h("p.faint.prose", {}, contacts),
    ),
    h(
      "section.card.stack",
      {},
      h("h2", {}, "Rank"),
      graph?.length ? rankGraph(graph) : h("p.faint", {}, "A rank comes with the first rated game."),
    ),
    h(
      "section.card.stack",
      {},
      h("h2", {}, "Games"),
      games?.length
        ? h(
            "ul.history",
            {},
            games.map((game) => pastGame(game, name)),
          )
        : h("p.faint", {}, "No games yet."),
      more && button("Older games", fetchHistory),
    ),
  );
}

/** @param {GameRecord} record @param {string} name Whose page this is. */
function pastGame({ timestamp, type, black, white, owner, size, score, in_play }, name) {
  const { winner, short } = resultOf(score);
  const colour = sameName(black.name, name) ? "black" : sameName(white.name, name) && "white";
  const side = (/** @type {"black" | "white"} */ player, /** @type {typeof black} */ user) =>
    h(
      "span.user",
      {},
      stoneIcon(player),
      h("span.name", {}, user.name || capitalised(player)),
      rankBadge(user),
    );
  return h(
    "li",
    {},
    h(
      "a",
      { href: linkTo("game", timestamp) },
      h(
        "span.sides",
        {},
        black.name || white.name ? [side("black", black), side("white", white)] : typeName(type),
      ),
      h("span.faint", {}, `${sizeName(size)} · ${typeName(type)} · ${dateName(timestamp)}`),
      (!owner.name || winner) &&
        h("span.tag", { class: !owner.name && colour === winner && "won" }, in_play ? "In play" : short),
    ),
  );
}

/** @param {ServerMessages["userinfo"]} info */
function ownButtons(info) {
  if (!isGuest())
    return [
      button("Edit", () => openDialog(() => editDialog(info))),
      button("Password", () => openDialog(() => passwordDialog(info))),
      button("Log out", logOut),
    ];
  const warning = "A guest cannot log in again. Register first to keep this name and its games.";
  return [
    button("Register", () => openDialog(registerDialog), { class: "primary" }),
    button("Log out", () => openDialog(confirmation("Log out?", warning, "Log out", logOut))),
  ];
}

const NEW_PASSWORD = { name: "password", type: "password", autocomplete: "new-password" };

const registerDialog = () =>
  dialog(
    {
      title: "Register",
      submit({ password }) {
        closeDialogOnce(request("update_userinfo", { setpass: true, password: wirePassword(password) }));
      },
    },
    h("p", {}, "An account keeps your name and games, and lets you play for a rank."),
    field("Password", { ...NEW_PASSWORD, required: true, autofocus: true }),
    dialogButtons("Create account"),
  );

/** @param {ServerMessages["userinfo"]} current */
const passwordDialog = (current) =>
  dialog(
    { title: "Change password", submit: (typed) => closeDialogOnce(changePassword(current, typed)) },
    field("Present password", {
      name: "present",
      type: "password",
      autocomplete: "current-password",
      required: true,
      autofocus: true,
    }),
    field("New password", { ...NEW_PASSWORD, required: true }),
    field("The same again", { ...NEW_PASSWORD, name: "again", required: true }),
    dialogButtons("Change"),
  );

/**
 * The message replaces the whole profile, so the rest goes along as it is.
 * @param {ServerMessages["userinfo"]} current @param {Record<string, string>} typed
 */
async function changePassword({ user, realname, email, info, homepage }, { present, password, again }) {
  if (password !== again) {
    notify("The two new passwords differ.", "error");
    return false;
  }
  const profile = { realname, email, info, homepage, unused1: user.flags.includes("private_email") ? 0 : 1 };
  const changed =
    (await confirmPassword(present)) &&
    (await request("update_userinfo", { ...profile, setpass: true, password: wirePassword(password) }));
  if (changed) notify("Your password is changed, and your other devices are logged out.");
  return changed;
}

/** @param {ServerMessages["userinfo"]} current */
const editDialog = (current) =>
  dialog(
    {
      title: "Your profile",
      submit({ showEmail, ...texts }) {
        closeDialogOnce(request("update_userinfo", { ...texts, unused1: showEmail ? 1 : 0 }));
      },
    },
    field("Real name", { name: "realname", value: current.realname, maxlength: 50 }),
    h(
      "label",
      {},
      "About you",
      h("textarea", { name: "info", value: current.info, maxlength: 1000, rows: 3 }),
    ),
    field("Home page", {
      name: "homepage",
      value: current.homepage,
      maxlength: 100,
      pattern: "[ -~]*",
      title: "ASCII only",
    }),
    field("E-mail", { name: "email", type: "email", value: current.email, maxlength: 70 }),
    checkbox("Show my e-mail address to others", {
      name: "showEmail",
      checked: !current.user.flags.includes("private_email"),
    }),
    dialogButtons("Save"),
  );
