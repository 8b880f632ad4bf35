// Small pieces that several pages share.

import { h, submitted } from "../dom.js";
import { closeDialog, linkTo } from "../screen.js";
import { shield } from "../shield.js";
import { rankOf } from "../words.js";
import { iconButton } from "./icons.js";

/** @import {Child, Props} from "../dom.js" */
/** @import {User} from "../../../protocol.js" */

export const PRIMARY = { class: "primary" };

/** @param {User} user */
export const rankBadge = (user) => rankOf(user) && h("span.rank", {}, rankOf(user));

/** @param {User} user */
export const userLink = (user) =>
  h(
    "span.user",
    {},
    h("a.name", { href: linkTo("user", user.name) }, user.name),
    rankBadge(user),
    user.flags.includes("robot") && h("span.tag", {}, "bot"),
  );

/** @param {string} label @param {() => unknown} action @param {Props} [props] */
export const button = (label, action, props) =>
  h("button", { type: "button", onclick: action, ...props }, label);

/** @param {string} label @param {Props} props */
export const field = (label, props) => h("label", {}, label, h("input", props));

/** @param {string} label @param {Props} props */
export const checkbox = (label, props) =>
  h("label.check", {}, h("input", { type: "checkbox", ...props }), label);

/**
 * A row of buttons of which one is chosen.
 * @template const T @param {string} label @param {[T, string][]} options @param {T} chosen @param {(value: T) => void} choose
 */
export const segments = (label, options, chosen, choose) =>
  h(
    "div.segments",
    { role: "group", "aria-label": label },
    options.map(([value, text]) => button(text, () => choose(value), { "aria-pressed": value === chosen })),
  );

/** A dialog can open while the user is typing, and the next space must not press a button. @param {HTMLDialogElement} element */
function showModal(element) {
  element.showModal();
  if (!element.querySelector("[autofocus]")) element.focus();
}

/**
 * A modal form.
 * @param {{title: string, submit?: Parameters<typeof submitted>[0], cancel?: () => void, unasked?: boolean}} options
 *   One that opens `unasked` takes no press for a moment.
 * @param {...(Child | Child[])} content
 */
export const dialog = ({ title, submit = closeDialog, cancel = closeDialog, unasked }, ...content) =>
  h(
    "dialog.card",
    {
      key: title,
      class: unasked && "unasked",
      "aria-label": title,
      mounted: showModal,
      onclose: cancel,
    },
    h(
      "form.stack",
      { onsubmit: submitted(submit) },
      h("header.row", {}, h("h2.grow", {}, title), iconButton("close", "Close", { onclick: cancel })),
      ...content,
    ),
    shield(),
  );

/** @param {string} label */
export const dialogButtons = (label) =>
  h("footer.row.end", {}, button("Cancel", closeDialog), h("button.primary", {}, label));

/** @param {string} title @param {string} explanation @param {string} label @param {() => void} action */
export const confirmation = (title, explanation, label, action) => () =>
  dialog({ title, submit: () => (action(), closeDialog()) }, h("p", {}, explanation), dialogButtons(label));
