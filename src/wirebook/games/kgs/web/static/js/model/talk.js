// Room chat, private chat and memos. The server keeps no chat, so the tab keeps it across a reload.

import { playChime } from "../board/sound.js";
import { notify, route } from "../screen.js";
import { keptAcrossReloads } from "../storage.js";
import { command, exchange, listen, request, send } from "./connection.js";
import { currentRoom } from "./rooms.js";
import { isGuest, isMe, sameName, session } from "./session.js";

/** @import {User} from "../../../protocol.js" */

/**
 * @typedef {{name: string, text: string, time?: number}} Line A line with no name is the page's own remark.
 * @typedef {{name: string, lines: Line[], unread: number, memo?: number}} Conversation `memo` is the time
 *   of the latest one that has not been on screen.
 */

const MAX_LINES = 300;
const MAX_CONVERSATIONS = 200; // more than the memos that can wait at a login

export const talk = keptAcrossReloads("talk", {
  /** @type {Record<number, Line[]>} */
  rooms: {},
  /** @type {Conversation[]} */
  conversations: [],
  /** @type {number[]} The rooms in which somebody has spoken since they were on screen. */
  unreadRooms: [],
  /** @type {[writer: string, time: number][]} Memos that have been read, and that the server may still hold. */
  readMemos: [],
});

/** @type {Record<string, string>} What the user has typed and not sent, by the place where it is to be said. */
export const drafts = keptAcrossReloads("drafts", {});

/** A line that may not have arrived comes back as the draft. @param {string} place @param {(text: string) => Promise<boolean>} say */
export async function sendDraft(place, say) {
  const text = drafts[place]?.trim();
  delete drafts[place];
  if (text && !(await say(text))) drafts[place] = `${text} ${drafts[place] ?? ""}`.trim();
}

/** @param {Line[]} lines @param {string} name @param {string} text */
function add(lines, name, text, time = Date.now()) {
  lines.push({ name, text, time });
  if (lines.length > MAX_LINES) lines.shift();
}

/** @param {string} name */
export function conversationWith(name) {
  const known = talk.conversations.find((conversation) => sameName(conversation.name, name));
  if (known) return known;
  const { conversations } = talk;
  if (conversations.length >= MAX_CONVERSATIONS)
    endConversation(conversations.find(({ unread }) => !unread) ?? conversations[0]);
  return talk.conversations[talk.conversations.push({ name, lines: [], unread: 0 }) - 1];
}

/** @param {Conversation} conversation */
export function endConversation(conversation) {
  talk.conversations = talk.conversations.filter((other) => other !== conversation);
  const name = conversation.name.toLowerCase();
  if (presence.delete(name)) send("notify_del", { name });
}

/** @type {Map<string, User | undefined>} The people whom the page follows, by name in lower case. */
const presence = new Map();

/** Somebody as they are now, in whatever room. Undefined until the server has said. @param {string} name */
export function follow(name) {
  if (!presence.has(name.toLowerCase()) && session.state === "online") {
    presence.set(name.toLowerCase(), undefined);
    exchange("notify_add", { name });
  }
  return presence.get(name.toLowerCase());
}

/** Whether a message to this user would wait for them, which takes two accounts. @param {User | undefined} user */
export const takesMemos = (user) =>
  Boolean(
    user?.flags.length && !user.flags.includes("online") && !user.flags.includes("guest") && !isGuest(),
  );

/** @param {number} channel @param {string} message */
export const sayInRoom = (channel, message) =>
  request("msg_room", { channel, name: session.me.name, message });

/** As chat or as a memo. They may come or go while it is on its way, and then it goes again. @param {string} name @param {string} text */
export async function sayTo(name, text) {
  const isAway = () => takesMemos(follow(name));
  const wasAway = isAway();
  let refusal = await (wasAway ? leaveMemo : chat)(name, text);
  if (refusal && isAway() !== wasAway) refusal = await (wasAway ? chat : leaveMemo)(name, text);
  if (refusal) notify(refusal, "error");
  return !refusal;
}

/** @param {string} name @param {string} message */
const chat = async (name, message) =>
  (await exchange("msg_chat", { name: session.me.name, name2: name, message })).refusal;

/** @param {string} name @param {string} msg */
async function leaveMemo(name, msg) {
  const { refusal } = await exchange("send_memo", { name, msg });
  if (refusal) return refusal;
  add(conversationWith(name).lines, session.me.name, msg);
  notify(`${name} will get your message at their next login.`);
  return "";
}

listen({
  dropped: () => presence.clear(),
  login_done: () => talk.readMemos.forEach(deleteMemos),
  notify_event({ user }) {
    if (presence.has(user.name.toLowerCase())) presence.set(user.name.toLowerCase(), user);
  },
  stranger({ text: name }) {
    add(
      conversationWith(name).lines,
      "",
      `From here on, ${name} is somebody else: the guest you spoke with has gone.`,
    );
  },
  msg_room({ channel, name, message }) {
    add((talk.rooms[channel] ??= []), name, message);
    const inSight = route().page === "room" && currentRoom()?.channel === channel;
    if (!inSight && !talk.unreadRooms.includes(channel)) talk.unreadRooms.push(channel);
  },
  del_room: ({ channel }) => delete talk.rooms[channel],
  msg_chat({ name, name2, message }) {
    const conversation = conversationWith(isMe(name) ? name2 : name);
    add(conversation.lines, name, message);
    const inSight = !document.hidden && route().page === "chat" && sameName(route().subject, name);
    if (isMe(name) || inSight) return;
    if (conversation.unread++ === 0) playChime();
    notify(`${name}: ${message}`);
  },
  memo({ name, time, message }) {
    if (talk.readMemos.some(([writer, until]) => sameName(writer, name) && time <= until)) return;
    const conversation = conversationWith(name);
    if (conversation.lines.some((line) => line.time === time && line.text === message)) return;
    add(conversation.lines, name, message, time);
    conversation.unread++;
    conversation.memo = time;
  },
  gnotice({ notice }) {
    notify(notice);
    for (const lines of Object.values(talk.rooms)) add(lines, "", notice);
  },
  join_room: ({ channel }) => (talk.rooms[channel] ??= []),
});

/** A memo stays on the server until it has been on screen. @param {Conversation} conversation */
export function markRead(conversation) {
  const { name, memo } = conversation;
  Object.assign(conversation, { unread: 0, memo: undefined });
  if (memo === undefined) return;
  talk.readMemos.push([name, memo]);
  if (session.state === "online") deleteMemos(talk.readMemos[talk.readMemos.length - 1]);
}

/** @param {(typeof talk.readMemos)[number]} read */
async function deleteMemos(read) {
  if (await command(`read ${read.join(" ")}`))
    talk.readMemos = talk.readMemos.filter((other) => other !== read);
}

/** @param {number} channel */
export function markRoomRead(channel) {
  talk.unreadRooms = talk.unreadRooms.filter((other) => other !== channel);
}
