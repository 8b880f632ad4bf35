// What is on screen: the page that the address names, a dialog over it, and passing notices.

/** @import {View} from "./dom.js" */

const NOTICE_MS = 5000;
const NOTICE_LENGTH = 200;

export const screen = {
  /** Set by whoever knows the views. */
  draw: () => {},
  /** While the state is being fetched anew, the old picture stays, with its focus and scroll positions. */
  held: false,
  /** @type {(() => View | undefined) | undefined} */
  dialog: undefined,
  /** @type {{text: string, kind: "news" | "error"}[]} */
  notices: [],
};

let due = false;

/** Draws once, soon, however many changes come first. A timer also fires in a hidden tab, unlike a frame. */
export function redraw() {
  if (due) return;
  due = true;
  setTimeout(() => {
    due = false;
    if (!screen.held) screen.draw();
  });
}

/** @param {string} text @param {"news" | "error"} [kind] */
export function notify(text, kind = "news") {
  const notice = { text: text.length > NOTICE_LENGTH ? `${text.slice(0, NOTICE_LENGTH)}…` : text, kind };
  screen.notices = [...screen.notices.filter((other) => other.text !== notice.text).slice(-2), notice];
  setTimeout(() => dismiss(notice), NOTICE_MS);
  redraw();
}

/** @param {(typeof screen.notices)[number]} notice */
export function dismiss(notice) {
  screen.notices = screen.notices.filter((other) => other !== notice);
  redraw();
}

/** @param {() => View | undefined} dialog One that no longer applies gives no view, and closes. */
export const openDialog = (dialog) => void (screen.dialog = dialog);

export const closeDialog = () => void (screen.dialog = undefined);

/** A form that the server refuses stays open, with what was typed. @param {Promise<boolean>} done */
export async function closeDialogOnce(done) {
  const { dialog } = screen;
  if ((await done) && screen.dialog === dialog) closeDialog();
  redraw();
}

/** @typedef {"room" | "game" | "chat" | "user"} Page */

/** Every subject is a number or a user's name, so none needs escaping. @param {Page} page @param {string | number} subject */
export const linkTo = (page, subject) => `#/${page}/${subject}`;

/** @param {string} link */
export const go = (link) => void (location.hash = link);

export function route() {
  const [, page = "room", subject = ""] =
    /^#\/(room|game|chat|user)\/([\w-]{1,15})$/.exec(location.hash) ?? [];
  return { page: /** @type {Page} */ (page), subject };
}
