// Who is at the keyboard. The password is used once; from then on the server's resume token stands for it.

import { closeDialog, notify, redraw, screen } from "../screen.js";
import {
  farewell,
  forgetLogin,
  keepLogin,
  keepTokensToEnd,
  login,
  startAfresh,
  tokensToEnd,
} from "../storage.js";
import { answered, connect, disconnect, listen, request, send } from "./connection.js";

/** @import {User} from "../../../protocol.js" */

/** The server sends tokens and the reasons for refusals only to clients that name themselves so. */
const CLIENT = [..."wirebook web"].map((letter) => letter.charCodeAt(0).toString(16)).join("");

const LOGOUT_MS = { patience: 10_000, retry: 1000 };

export const session = {
  /** @type {User} */
  me: { name: "", flags: [], rank: 0 },
  /** @type {"out" | "entering" | "online" | "reconnecting" | "ended"} */
  state: login ? "reconnecting" : "out",
  /** Why the last login failed, or the session ended. */
  problem: farewell,
};

/** @type {{name: string, password: number, guest: boolean, register?: number} | undefined} */
let attempt;
let leaving = false;

/** @param {string} a @param {string} b */
export const sameName = (a, b) => a.toLowerCase() === b.toLowerCase();

/** @param {string} name */
export const isMe = (name) => name !== "" && sameName(name, session.me.name);

export const isGuest = () => session.me.flags.includes("guest");

/** A password's wire form. As a u64 it travels as a decimal string. @param {string} password */
export function wirePassword(password) {
  let hash = 0n;
  for (const letter of password) hash = BigInt.asUintN(64, hash * 1055n + BigInt(letter.codePointAt(0) ?? 0));
  return /** @type {number} */ (/** @type {unknown} */ (`${hash}`));
}

/** @param {"guest" | "login" | "register"} how @param {string} name @param {string} password */
export function enter(how, name, password) {
  if (session.state !== "out" && !session.problem) return; // a double click
  if (leaving) return; // the last user's games and chat are still in memory
  const secret = wirePassword(password);
  attempt = { name, guest: how !== "login", password: how === "login" ? secret : 0 };
  if (how === "register") attempt.register = secret;
  Object.assign(session, { state: "entering", problem: "" });
  connect();
}

export async function logOut() {
  leaving = true;
  if (login) keepTokensToEnd([...tokensToEnd(), `${login.token}`]);
  forgetLogin();
  closeDialog();
  history.replaceState(null, "", location.pathname);
  stop("out", "");
  screen.held = true;
  await endTokens(() => {
    screen.held = false;
    session.problem =
      "You are logged out here. The server is out of reach, and will be told when it is back.";
    redraw();
  });
  startAfresh();
}

/** Tries until the server has ended the tokens of all who logged out in this browser. @param {() => void} [onDelay] */
export async function endTokens(onDelay) {
  for (let token; (token = tokensToEnd()[0]);) {
    const headers = { Authorization: `Bearer ${token}` };
    const signal = AbortSignal.timeout(LOGOUT_MS.patience);
    const answer = await fetch("logout", { method: "POST", headers, signal }).catch(() => undefined);
    if (answer?.ok) keepTokensToEnd(tokensToEnd().filter((other) => other !== token));
    else {
      onDelay?.();
      await new Promise((resolve) => setTimeout(resolve, LOGOUT_MS.retry));
    }
  }
}

/** The server asks for this before it takes a new password. @param {string} password */
export const confirmPassword = (password) =>
  request("login", { name: session.me.name, password: wirePassword(password), guest: false });

/** @param {"out" | "ended"} state @param {string} problem */
function stop(state, problem) {
  Object.assign(session, { state, problem });
  attempt = undefined;
  disconnect();
}

/** A token that no longer opens the account leaves nothing to come back to. @param {string} problem */
const refuse = (problem) => (attempt ? stop("out", problem) : startAfresh("Your login has expired."));

/** @param {{users: User[]}} fields */
function noteMyState({ users }) {
  session.me = users.find(({ name }) => isMe(name)) ?? session.me;
}

listen({
  opened() {
    const { name = "", password, guest } = attempt ?? { ...login, password: login?.token };
    send("login", { name, password, guest, clientver: CLIENT });
  },
  dropped() {
    screen.held = false;
    if (session.state === "online") session.state = "reconnecting";
    else if (session.state === "entering" && !session.problem)
      session.problem = "Still trying to reach the server…";
  },
  login_ok({ user }) {
    session.me = user;
    screen.held = true;
  },
  userinfo({ user, _unused0: hasToken, _unused1: token }) {
    noteMyState({ users: [user] });
    if (hasToken) keepLogin({ name: user.name, token, guest: isGuest() });
  },
  login_done() {
    if (attempt?.register) send("update_userinfo", { setpass: true, password: attempt.register });
    attempt = undefined;
    Object.assign(session, { state: "online", problem: "" });
    // Once the other listeners have asked for their rooms and games.
    queueMicrotask(() => answered().then(() => (screen.held = false)));
  },
  registered({ name }) {
    if (login) keepLogin({ ...login, guest: false });
    notify(`${name} is now your account.`);
  },
  login_wrong_password: () => refuse("That is not the password for this name."),
  login_unknown_user: () => refuse("No account has this name."),
  login_name_taken: () => refuse("Somebody has this name already. Pick another, or log in."),
  login_blocked: ({ reason }) => stop(attempt ? "out" : "ended", reason),
  login_replaced: () => stop("ended", "You are now connected from another tab or device."),
  idle_err: () => stop("ended", "The server closed the connection, as you had been idle."),
  idle_warn: () => document.hidden || send("idle_reset", {}),
  join_room: noteMyState,
  upd_observers: noteMyState,
});
