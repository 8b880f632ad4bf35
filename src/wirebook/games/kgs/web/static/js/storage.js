// What the browser keeps: preferences and the resume token for good, and a tab's state across a reload.

/** @typedef {{name: string, token: number, guest: boolean}} Login */

/** @param {Storage} storage @param {string} name */
const read = (storage, name) => JSON.parse(storage.getItem(`wirebook.${name}`) ?? "null");

/** @param {Storage} storage @param {string} name @param {unknown} value */
const write = (storage, name, value) => storage.setItem(`wirebook.${name}`, JSON.stringify(value));

/** @type {{muted?: boolean, theme?: "light" | "dark"}} */
export const settings = read(localStorage, "settings") ?? {};

/** @param {typeof settings} changes */
export const changeSettings = (changes) => write(localStorage, "settings", Object.assign(settings, changes));

/** @type {Login | null} A tab stays who it is, whoever logs in beside it. A new tab is whoever came last. */
export let login = read(sessionStorage, "login") ?? read(localStorage, "login");

/** @param {Login} latest */
export function keepLogin(latest) {
  login = latest;
  for (const storage of [sessionStorage, localStorage]) write(storage, "login", login);
}

let keeping = true;

/**
 * An object that comes back, as its JSON was left, when this tab reloads.
 * @template {object} T @param {string} name @param {T} fresh @returns {T}
 */
export function keptAcrossReloads(name, fresh) {
  // A phone may discard a hidden tab with no further event.
  for (const event of ["pagehide", "visibilitychange"]) {
    addEventListener(event, () => keeping && write(sessionStorage, name, fresh));
  }
  return Object.assign(fresh, read(sessionStorage, name));
}

/** Why the page last started afresh, if the user did not ask for it. */
export const farewell = /** @type {string} */ (read(sessionStorage, "farewell") ?? "");
write(sessionStorage, "farewell", "");

/** @returns {string[]} The tokens of users who have logged out, until the server has ended them. */
export const tokensToEnd = () => read(localStorage, "logouts") ?? [];

/** @param {string[]} tokens */
export const keepTokensToEnd = (tokens) => write(localStorage, "logouts", tokens);

/** Leaves nothing of this user in storage. */
export function forgetLogin() {
  keeping = false;
  if (read(localStorage, "login")?.token === login?.token) write(localStorage, "login", null);
  sessionStorage.clear();
}

/** Leaves nothing of this user behind, in storage or in memory. */
export function startAfresh(reason = "") {
  forgetLogin();
  write(sessionStorage, "farewell", reason);
  location.reload();
}
