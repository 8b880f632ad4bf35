// The rooms, and who and what is in those that the user has joined.

import { go, linkTo, route } from "../screen.js";
import { keptAcrossReloads } from "../storage.js";
import { command, listen, request, send } from "./connection.js";
import { isMe, session } from "./session.js";

/** @import {Game, Room, User} from "../../../protocol.js" */

/** @typedef {{users: Map<string, User>, games: Map<number, Game>, description: string, owner: string}} Inside */

/** Move counts and head counts change without notice. */
const REFRESH_MS = 15_000;

/** @type {Map<number, Room>} */
export const rooms = new Map();
/** @type {Map<number, Inside>} */
export const joined = new Map();
/** @type {Map<number, Game>} Offers made to the whole server, from any room. */
export const globalOffers = new Map();

const kept = keptAcrossReloads("rooms", { joined: /** @type {number[]} */ ([]), shown: -1 });

/** The room in the lobby: the last one visited, or the server's default. */
export function currentRoom() {
  return rooms.get(kept.shown) ?? [...rooms.values()].find(({ flags }) => flags.includes("default"));
}

/** @param {number} channel */
function join(channel) {
  send("join_room", { channel, user: session.me });
  send("req_desc", { channel });
}

/** @param {number} channel */
export function visitRoom(channel) {
  kept.shown = channel;
  if (!joined.has(channel)) join(channel);
}

/** @param {number} channel */
export const leaveRoom = (channel) => send("part_room", { channel, name: session.me.name });

/** @param {number} channel @param {string} name */
export const renameRoom = (channel, name) => command(`rename #${channel} to ${name}`);

/** @param {number} channel */
export const closeRoom = (channel) => command(`close #${channel}`);

/** @param {string} name @param {string} description */
export async function createRoom(name, description) {
  const before = new Set(joined.keys());
  if (!(await request("new_room", { name, description }))) return false;
  const channel = [...joined.keys()].find((channel) => !before.has(channel)) ?? -1;
  send("req_desc", { channel });
  go(linkTo("room", channel));
  return true;
}

/** @param {number} channel */
function forget(channel) {
  const [room, inside] = [rooms.get(channel), joined.get(channel)];
  if (room && inside) room.users = inside.users.size - 1;
  joined.delete(channel);
  kept.joined = [...joined.keys()];
  if (kept.shown !== channel) return;
  kept.shown = -1;
  if (route().page === "room") go("#/");
}

export function refreshRoom() {
  const channel = currentRoom()?.channel ?? -1;
  if (session.state !== "online") return;
  if (joined.has(channel)) send("req_games", { channel });
  const others = [...rooms.values()].filter((room) => !joined.has(room.channel));
  for (const group of new Set(others.map((room) => room.group))) send("list_rooms", { group });
}

setInterval(() => document.hidden || route().page !== "room" || refreshRoom(), REFRESH_MS);

listen({
  login_ok() {
    for (const known of [rooms, joined, globalOffers]) known.clear();
  },
  login_done() {
    for (const { channel, flags } of rooms.values()) {
      if (flags.includes("default") || kept.joined.includes(channel)) join(channel);
    }
  },
  upd_rooms: (fields) => fields.rooms.forEach((room) => rooms.set(room.channel, room)),
  del_room({ channel }) {
    rooms.delete(channel);
    forget(channel);
  },
  join_room({ channel, users }) {
    if (!joined.has(channel)) {
      joined.set(channel, { users: new Map(), games: new Map(), description: "", owner: "" });
      kept.joined = [...joined.keys()];
    }
    for (const user of users) joined.get(channel)?.users.set(user.name, user);
  },
  part_room: ({ channel, user }) =>
    isMe(user.name) ? forget(channel) : joined.get(channel)?.users.delete(user.name),
  desc_room({ channel, owner, description }) {
    const inside = joined.get(channel);
    if (inside) Object.assign(inside, { owner, description });
  },
  upd_games: ({ channel, games }) =>
    games.forEach((game) => joined.get(channel)?.games.set(game.channel, game)),
  del_game: ({ channel }) => joined.forEach(({ games }) => games.delete(channel)),
  add_global_challenges: ({ games }) => games.forEach(({ game }) => globalOffers.set(game.channel, game)),
  del_global_challenge: ({ channel }) => globalOffers.delete(channel),
  refused: ({ request, channel }) => request === "join_room" && forget(channel),
});
