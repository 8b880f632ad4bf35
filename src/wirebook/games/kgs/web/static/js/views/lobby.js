// A room: its offers and games, its chat and its people, beside the list of rooms.

import { stoneIcon, thumbnail } from "../board/drawing.js";
import { h } from "../dom.js";
import { considerOffer, mine, rulesOf, withdrawOffer } from "../model/offers.js";
import { currentRoom, globalOffers, joined, leaveRoom } from "../model/rooms.js";
import { isMe } from "../model/session.js";
import { watch } from "../model/tables.js";
import { markRoomRead, sayInRoom, talk } from "../model/talk.js";
import { openDialog } from "../screen.js";
import { resultOf, sizeName, startName, timeName, typeName } from "../words.js";
import { chat, chatLine } from "./chat.js";
import { icon } from "./icons.js";
import { openOfferDialog } from "./offer.js";
import { button, userLink } from "./parts.js";
import { roomList, roomSettings } from "./rooms.js";
import { openFileDialog } from "./upload.js";

/** @import {Game, User} from "../../../protocol.js" */

export function lobbyPage() {
  const room = currentRoom();
  const inside = room && joined.get(room.channel);
  if (!room || !inside) return h("main.lobby", {}, roomList(room));
  const { channel } = room;
  markRoomRead(channel);
  const listed = [...new Map([...globalOffers, ...inside.games]).values()];
  const offers = listed.filter(({ handicap }) => handicap < 0).sort((a, b) => a.size - b.size);
  const games = listed.filter(({ handicap }) => handicap >= 0).sort((a, b) => staleness(a) - staleness(b));
  const people = [...inside.users.values()].sort(
    (a, b) => b.rank - a.rank || a.name.localeCompare(b.name, "en", { numeric: true }),
  );
  const chatOptions = {
    place: `room ${channel}`,
    label: `Message ${room.name}`,
    empty: "Nobody has spoken since you came in.",
    say: (/** @type {string} */ text) => sayInRoom(channel, text),
  };
  return h(
    "main.lobby",
    {},
    roomList(room),
    h(
      "div.listings",
      {},
      h(
        "header.row",
        {},
        h("div.grow", {}, h("h1", {}, room.name), h("p.faint.prose", {}, inside.description)),
        isMe(inside.owner) && button("Edit room", () => openDialog(() => roomSettings(room))),
        !room.flags.includes("default") && button("Leave", () => leaveRoom(channel)),
        h(
          "div.row.starters",
          {},
          h("button", { onclick: openFileDialog }, icon("upload"), "Open SGF"),
          h("button.primary", { onclick: () => openOfferDialog(channel) }, icon("plus"), "New game"),
        ),
      ),
      section("Open offers", offers.map(offerCard), "Nobody is waiting for a game. Offer one with New game."),
      section("Games", games.map(gameCard), "No games are being played here."),
    ),
    h(
      "aside",
      {},
      h("section.card.people", {}, h("h2", {}, `${people.length} here`), h("ul", {}, people.map(person))),
      h(
        "section.card.talk",
        {},
        h("h2", {}, "Chat"),
        chat(chatOptions, (talk.rooms[channel] ?? []).map(chatLine)),
      ),
    ),
  );
}

/** @param {Game} game */
const isOver = ({ flags }) => flags.includes("scored");

/** Running games come first, then finished ones, then those that wait. @param {Game} game */
const staleness = (game) => (isOver(game) ? 1 : game.flags.includes("adjourned") ? 2 : 0);

/** @param {string} title @param {import("../dom.js").View[]} cards @param {string} empty */
const section = (title, cards, empty) =>
  h(
    "section.stack",
    { "aria-label": title },
    h("h2", {}, title),
    cards.length ? h("ul.cards", {}, cards) : h("p.empty", {}, empty),
  );

/** @param {Game} offer */
function offerCard(offer) {
  const { channel, owner, size, type, komi, notes } = offer;
  const rules = rulesOf(offer);
  return h(
    "li.card.row",
    { key: channel },
    thumbnail(size),
    h(
      "div.grow",
      {},
      userLink(owner),
      h(
        "p.faint",
        {},
        `${sizeName(size)} · ${typeName(type)} · ${startName({ handicap: rules?.handicap ?? 0, komi })}`,
      ),
      h("p.faint.clock", {}, rules && timeName(rules)),
      channel === mine.channel
        ? h("p.waiting", {}, "Waiting for an opponent")
        : h("p.faint.prose", {}, notes),
    ),
    isMe(owner.name)
      ? button("Withdraw", withdrawOffer)
      : button("Play", () => considerOffer(offer), { class: "primary" }),
  );
}

/** @param {Game} game */
function gameCard(game) {
  const { channel, black, white, owner, size, type, moves, flags } = game;
  const progress = isOver(game)
    ? resultOf(moves).short
    : flags.includes("adjourned")
      ? "adjourned"
      : `move ${moves}`;
  const isMine = [black, white, owner].some(({ name }) => isMe(name));
  return h(
    "li.card.row",
    { key: channel },
    thumbnail(size),
    h(
      "div.grow",
      {},
      black.name &&
        h("div.pairing", {}, stoneIcon("black"), userLink(black), stoneIcon("white"), userLink(white)),
      owner.name && h("p", {}, `${typeName(type)} by `, userLink(owner)),
      h(
        "p.faint",
        { title: startName(game) },
        [sizeName(size), !owner.name && typeName(type), progress].filter(Boolean).join(" · "),
      ),
    ),
    button(isMine ? "Open" : "Watch", () => watch(channel)),
  );
}

/** @param {User} user */
const person = (user) =>
  h(
    "li.row",
    { key: user.name },
    userLink(user),
    h(
      "span.faint",
      {},
      ["playing", "idle"].find((flag) => user.flags.some((it) => it === flag)),
    ),
  );
