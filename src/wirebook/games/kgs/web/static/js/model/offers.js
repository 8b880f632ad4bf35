// Making an offer, and agreeing on terms with one other player.

import { playChime } from "../board/sound.js";
import { go, linkTo, notify } from "../screen.js";
import { keptAcrossReloads } from "../storage.js";
import { exchange, listen, request, send } from "./connection.js";
import { isMe, sameName, session } from "./session.js";
import { newBoard } from "./tables.js";

/** @import {ChallengeDefaults, Game, Gametype, Rules, User} from "../../../protocol.js" */
/** @import {Player} from "./position.js" */

/**
 * @typedef {{gametype: Gametype, rules: Rules, colour?: Player}} Terms `colour` is the user's own.
 *
 * @typedef {object} Negotiation
 * @property {number} channel
 * @property {number} cid
 * @property {User} opponent
 * @property {string} notes
 * @property {Terms} theirs What the opponent proposes.
 * @property {Terms} [mine] What the user last proposed.
 * @property {Terms} draft What the user is about to answer.
 * @property {boolean} [editing]
 * @property {boolean} [answered] It is the opponent's turn.
 */

export const offers = {
  /** @type {ChallengeDefaults | undefined} */
  defaults: undefined,
  /** @type {Negotiation[]} The first is on screen. */
  negotiations: [],
};

/** The server closes an offer when its owner drops, so the page makes it again. */
export const mine = keptAcrossReloads("offer", {
  /** @type {(Terms & {room: number, notes: string}) | undefined} */
  offer: undefined,
  channel: -1,
});

const OFFER_ID = 1;

/** @type {Map<number, Rules | undefined>} By channel. */
const listedRules = new Map();

/** An offer's line has neither handicap nor clock, so the page asks for them. @param {Game} offer */
export function rulesOf({ channel }) {
  if (!listedRules.has(channel) && session.state === "online") {
    listedRules.set(channel, undefined);
    exchange("req_result", { channel });
  }
  return listedRules.get(channel);
}

/**
 * The owner's terms as the server showed them to a challenger, who takes Black unless they are the stronger.
 * @param {Terms} offer @param {User} challenger @returns {Terms}
 */
function asShownTo(offer, challenger) {
  const leads = /teaching|simul/.test(`${offer.gametype}`);
  const isWeaker = 0 < session.me.rank && session.me.rank < challenger.rank;
  return { ...offer, colour: isWeaker && !leads ? "black" : "white" };
}

/** @param {Gametype} type */
export const isDemonstration = (type) => `${type}`.endsWith("demonstration");

/** @type {typeof mine.offer} It replaces the user's offer if the server takes it. */
let proposed;

/** @param {NonNullable<typeof mine.offer>} offer */
export async function makeOffer(offer) {
  const { room, gametype, rules, notes } = offer;
  if (!isDemonstration(gametype)) {
    proposed = offer;
    return request("new_game", { channel: room, cid: OFFER_ID, gametype, rules, notes });
  }
  const { board, refusal } = await newBoard(room, gametype, rules);
  if (board) go(linkTo("game", board.address));
  else notify(refusal, "error");
  return Boolean(board);
}

export function withdrawOffer() {
  if (mine.channel >= 0) leave(mine.channel);
}

/** @param {Game} offer */
export const considerOffer = ({ channel }) => send("join_game", { channel, user: session.me });

/** Repeating the opponent's terms accepts them. @param {Negotiation} negotiation */
export function answer(negotiation) {
  const { channel, cid, opponent, draft } = negotiation;
  const [black, white] = draft.colour === "black" ? [session.me, opponent] : [opponent, session.me];
  negotiation.answered = send("challenge", {
    channel,
    cid,
    black,
    white,
    gametype: draft.gametype,
    rules: draft.rules,
  });
  negotiation.mine = structuredClone(draft);
}

/** @param {Negotiation} negotiation */
export function decline({ channel, cid, opponent, theirs: { gametype, rules } }) {
  if (channel !== mine.channel) return leave(channel);
  send("reject_challenge", { channel, cid, name: opponent.name, gametype, rules });
  drop(channel, opponent.name);
}

/** @param {number} channel */
function leave(channel) {
  send("part_game", { channel, name: session.me.name });
  close(channel);
}

/** @param {number} channel */
function close(channel) {
  offers.negotiations = offers.negotiations.filter((negotiation) => negotiation.channel !== channel);
  if (channel === mine.channel) Object.assign(mine, { offer: undefined, channel: -1 });
}

/** @param {number} channel @param {string} [name] */
const find = (channel, name) =>
  offers.negotiations.find((one) => one.channel === channel && (!name || sameName(one.opponent.name, name)));

/** @param {number} channel @param {string} name */
function drop(channel, name) {
  const negotiation = find(channel, name);
  offers.negotiations = offers.negotiations.filter((other) => other !== negotiation);
  return negotiation;
}

listen({
  chal_defaults: ({ defaults }) => (offers.defaults = defaults),
  dropped() {
    if (offers.negotiations.length) notify("The connection dropped while you were agreeing on a game.");
    offers.negotiations = [];
    listedRules.clear();
  },
  del_game: ({ channel }) => listedRules.delete(channel),
  login_done() {
    mine.channel = -1;
    if (mine.offer) makeOffer(mine.offer);
  },
  new_game({ channel, cid }) {
    if (cid !== OFFER_ID) return;
    withdrawOffer();
    Object.assign(mine, { offer: proposed, channel });
  },
  challenge({ channel, cid, black, white, gametype, rules, notes }) {
    if (!black.name) return listedRules.set(channel, rules);
    /** @type {[Player, User]} */
    const [colour, opponent] = isMe(black.name) ? ["black", white] : ["white", black];
    const theirs = { gametype, rules, colour };
    const news = {
      channel,
      cid,
      opponent,
      notes,
      theirs,
      draft: structuredClone(theirs),
      answered: false,
      editing: false,
    };
    const known = find(channel, opponent.name);
    if (known) Object.assign(known, news);
    else {
      const offer = channel === mine.channel ? mine.offer : undefined;
      offers.negotiations.push({ ...news, mine: offer && asShownTo(offer, opponent) });
    }
    if (known || channel === mine.channel) playChime();
  },
  reject_challenge({ channel, name }) {
    notify(`${name} declined.`);
    if (channel === mine.channel) drop(channel, name);
    else leave(channel);
  },
  del_observer({ channel, name }) {
    if (!isMe(name)) return drop(channel, name) && notify(`${name} has left the offer.`);
    if (channel === mine.channel) notify("Your offer has been withdrawn.");
    else if (find(channel)) notify("That offer has been withdrawn.");
    close(channel);
  },
  upd_game({ channel, game: { handicap, black, white } }) {
    if (handicap < 0) return;
    listedRules.delete(channel);
    if (isMe(black.name) || isMe(white.name) || !find(channel)) return close(channel);
    notify("Somebody else has taken that offer.");
    leave(channel);
  },
  refused({ request, channel }) {
    const negotiation = find(channel);
    if (request === "challenge" && negotiation) negotiation.answered = false;
    if (request === "new_game" && mine.channel < 0) mine.offer = undefined;
  },
});
