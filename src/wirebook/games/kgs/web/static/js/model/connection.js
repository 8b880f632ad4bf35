// The WebSocket to the server. It carries the description's messages in their JSON form, and comes back
// by itself after a drop.

import { notify, redraw } from "../screen.js";

/** @import {ClientMessages, ServerMessages} from "../../../protocol.js" */

/**
 * The server's messages, its hints of what the protocol has no message for, and the page's own events.
 * @typedef {"may_teach" | "reviewed" | "stranger" | "time_added" | "undo_asked" | "undo_declined"} Hint
 * @typedef {Record<Hint, {channel: number, text: string}>} Hints
 * @typedef {ServerMessages & Hints & {opened: {}, dropped: {}, refused: Refusal}} Events
 * @typedef {{request: string, channel: number, reason: string}} Refusal
 * @typedef {{[Name in keyof Events]?: (fields: Events[Name]) => void}} Handlers
 * @typedef {{[Name in keyof ServerMessages]?: ServerMessages[Name][]}} Heard
 * @typedef {{refusal: string, lost?: boolean, heard: Heard}} Answer `refusal` is empty if all went well.
 * @typedef {{quiet?: boolean, urgent?: boolean, isCommand?: boolean}} Manner
 */

/** The server speaks under this name: to the user when it explains a refusal, and to nobody in a hint. */
const SERVER = "kgsd";
const REPORT = /^(\w+) (\d+): (.*)/s;

/** After this long in silence the page pings, and after as long again it gives the connection up. */
const SILENCE_MS = 10_000;
/** A move is answered at once, so a connection that stays silent after one is dead. */
const URGENT_MS = 5000;
/** The server makes a login wait after wrong passwords. */
const LOGIN_MS = 60_000;
const RETRY_MS = { first: 250, most: 5000 };
const OFFLINE = "There is no connection to the server just now.";
const LOST = "The connection dropped before the server answered.";

/** @type {Handlers[]} */
const listeners = [];
/** @type {WebSocket | undefined} */
let socket;
let timer = 0;
let failures = 0;
let loggedIn = false;
/** @type {(Answer & Manner & {message: string, resolve: (answer: Answer) => void})[]} One for each unanswered ping. */
const requests = [];

/** @param {Handlers} handlers */
export const listen = (handlers) => void listeners.push(handlers);

/** @template {keyof ClientMessages} Name @param {Name} message @param {ClientMessages[Name]} fields @returns Whether it left. */
export function send(message, fields) {
  const open = socket?.readyState === WebSocket.OPEN && (loggedIn || message === "login");
  if (open) socket?.send(JSON.stringify({ origin: "client", message, fields }));
  else notify(OFFLINE, "error");
  return open;
}

/**
 * Like `send`, for a caller who needs the outcome. The server answers in order, so the answer to a ping
 * marks the end of its answers to the message before. A refusal is the caller's to tell, if it is `quiet`.
 * @template {keyof ClientMessages} Name @param {Name} message @param {ClientMessages[Name]} fields
 * @param {Manner} [manner] @returns {Promise<Answer>}
 */
export async function exchange(message, fields, manner = { quiet: true }) {
  if (!send(message, fields)) return { refusal: OFFLINE, heard: {} };
  if (message !== "ping") send("ping", {});
  const wasUrgent = isUrgent();
  return new Promise((resolve) => {
    requests.push({ ...manner, message, refusal: "", heard: {}, resolve });
    if (manner.urgent && !wasUrgent) awaitNews();
  });
}

const isUrgent = () => requests.some(({ urgent }) => urgent);

/**
 * @template {keyof ClientMessages} Name @param {Name} message @param {ClientMessages[Name]} fields
 * @returns False if it was refused, or the connection dropped first.
 */
export const request = async (message, fields) => !(await exchange(message, fields, {})).refusal;

/**
 * For what the user does in a game, which must not vanish unnoticed into a dead connection.
 * @template {keyof ClientMessages} Name @param {Name} message @param {ClientMessages[Name]} fields
 */
export async function act(message, fields) {
  const { refusal, lost } = await exchange(message, fields, { urgent: true });
  if (lost) notify(`${LOST} Check that your last action took effect.`, "error");
  return !refusal;
}

/** What the protocol has no request for is said to the server in chat, out of the user's sight. @param {string} message */
export async function command(message) {
  return !(await exchange("msg_chat", { name: "", name2: SERVER, message }, { isCommand: true })).refusal;
}

/** Waits for the answers to all that has been sent. */
export const answered = () => request("ping", {});

export function connect() {
  disconnect();
  socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
  socket.onopen = () => emit("opened", {});
  socket.onclose = retry;
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  awaitNews();
}

/** @param {{message: keyof ServerMessages, fields: any, error?: string}} line */
function receive({ message, fields, error }) {
  if (message === "ping") {
    const first = requests.shift();
    first?.resolve(first);
  }
  awaitNews();
  const [first] = requests;
  if (error) return refuse({ request: first?.message, reason: `The server could not read that: ${error}` });
  if (message === "msg_chat") {
    const [, name, channel, text] = (fields.name === SERVER && REPORT.exec(fields.message)) || [];
    if (name && !fields.name2) return emit(/** @type {Hint} */ (name), { channel: Number(channel), text });
    if (name) return refuse({ request: name, channel: Number(channel), reason: text });
    if (first?.isCommand && [fields.name, fields.name2].includes(SERVER)) return;
  }
  if (message === "login_ok") [loggedIn, failures] = [true, 0];
  if (first) (first.heard[message] ??= []).push(fields);
  emit(message, fields);
}

/** @param {{request?: string, channel?: number, reason: string}} refusal */
function refuse({ request = "", channel = -1, reason }) {
  const asked = requests[0]?.message === request ? requests[0] : undefined;
  if (asked) asked.refusal = reason;
  if (asked?.quiet) redraw();
  else emit("refused", { request, channel, reason });
}

/** Closes the connection, and does not come back. */
export function disconnect() {
  clearTimeout(timer);
  if (!socket) return;
  socket.onopen = socket.onclose = socket.onmessage = null;
  socket.close();
  socket = undefined;
  loggedIn = false;
  for (const { resolve } of requests.splice(0)) resolve({ refusal: LOST, lost: true, heard: {} });
  emit("dropped", {});
}

function retry() {
  disconnect();
  // Chance spreads out the players that a restarted server has all dropped at once.
  timer = setTimeout(
    connect,
    Math.min(RETRY_MS.first * 2 ** failures++, RETRY_MS.most) * (0.5 + Math.random()),
  );
}

/** A browser can take minutes to notice that a connection is dead, and a clock may be running. */
function awaitNews() {
  clearTimeout(timer);
  if (isUrgent()) return void (timer = setTimeout(retry, URGENT_MS));
  timer = setTimeout(() => {
    if (loggedIn) answered();
    timer = setTimeout(retry, loggedIn || socket?.readyState !== WebSocket.OPEN ? SILENCE_MS : LOGIN_MS);
  }, SILENCE_MS);
}

/** @template {keyof Events} Name @param {Name} name @param {Events[Name]} fields */
function emit(name, fields) {
  for (const handlers of listeners) handlers[name]?.(fields);
  redraw();
}
