// What the server says about one person at a time: their profile, rank graph and past games.

import { listen, send } from "./connection.js";
import { sameName } from "./session.js";

/** @import {GameRecord, ServerMessages} from "../../../protocol.js" */

/**
 * @typedef {object} Profile
 * @property {string} name
 * @property {ServerMessages["userinfo"]} [info]
 * @property {boolean} [unknown] Nobody has the name.
 * @property {string} [picture] A data URL.
 * @property {number[]} [graph]
 * @property {GameRecord[]} [games] The latest first.
 * @property {boolean} [more]
 */

/** @type {Profile} */
export let profile = { name: "" };

/** @param {string} name */
export function lookUp(name) {
  profile = { name };
  send("req_userinfo", { name });
}

export function fetchHistory() {
  const { name, games, more } = profile;
  if (games && !more) return; // it has been asked for
  profile.more = false;
  send("req_game_record", { name, timestamp: games?.at(-1)?.timestamp ?? 0 });
}

/** @param {string} name @param {Partial<Profile>} news */
const learn = (name, news) => sameName(name, profile.name) && Object.assign(profile, news);

listen({
  userinfo(info) {
    const { name, flags } = info.user;
    const first = !profile.info;
    if (!learn(name, { info }) || !first) return;
    send("req_usergraph", { name });
    if (flags.includes("has_picture")) send("req_pic", { name });
    fetchHistory();
  },
  userinfo_failed: ({ name }) => learn(name, { unknown: true }),
  userinfo_updated: ({ name }) => send("req_userinfo", { name }),
  registered: ({ name }) => send("req_userinfo", { name }),
  usergraph: ({ name, data }) => learn(name, { graph: data }),
  game_record({ name, more, games }) {
    const byId = new Map(
      [...(profile.games ?? []), ...games.toReversed()].map((one) => [one.timestamp, one]),
    );
    learn(name, { more, games: [...byId.values()] });
  },
  userpic({ name, data }) {
    const bytes = data.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16)));
    learn(name, { picture: `data:image/jpeg;base64,${btoa(bytes)}` });
  },
});
