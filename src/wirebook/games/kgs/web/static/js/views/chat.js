// A log of talk with a line to type in, and the page of a private conversation.

import { h, submitted } from "../dom.js";
import { isMe } from "../model/session.js";
import { conversationWith, drafts, follow, markRead, sayTo, sendDraft, takesMemos } from "../model/talk.js";
import { linkTo } from "../screen.js";
import { iconButton } from "./icons.js";
import { userLink } from "./parts.js";

/** @import {User} from "../../../protocol.js" */
/** @import {View} from "../dom.js" */
/** @import {Line} from "../model/talk.js" */

const MAX_LENGTH = 1000;
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {WeakMap<Line, View>} Lines never change, so a long log costs nothing to redraw. */
const drawn = new WeakMap();

/** @param {Line} line */
export function chatLine(line) {
  const { name, text, time } = line;
  const view =
    drawn.get(line) ??
    h(
      "p.line",
      { key: line, title: time && TIME.format(time), class: !name && "remark" },
      name && h("a.name", { href: linkTo("user", name), class: isMe(name) && "me" }, name),
      name && " ",
      h("bdi.prose", {}, text),
    );
  drawn.set(line, view);
  return view;
}

/**
 * @param {{place: string, label: string, empty: string, note?: string | false, say?: (text: string) => Promise<boolean>}} options
 *   Without `say` it can only be read.
 * @param {View[]} log
 */
export function chat({ place, label, empty, note, say }, log) {
  const onsubmit = submitted((_, form) => {
    form.reset(); // at once, or the next key would land behind the line just sent
    if (say) sendDraft(place, say);
  });
  return h(
    "div.chat",
    { key: place },
    h("div.scroller", {}, h("div", { role: "log" }, log), !log.length && h("p.faint", {}, empty)),
    note && h("p.faint.note", {}, note),
    say &&
      h(
        "form.row",
        { onsubmit },
        h("input", {
          value: drafts[place] ?? "",
          oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => (drafts[place] = target.value),
          placeholder: label,
          "aria-label": label,
          autocomplete: "off",
          maxlength: MAX_LENGTH,
        }),
        iconButton("send", "Send", { type: "submit" }),
      ),
  );
}

/** @param {User} user */
function absence(user) {
  if (user.flags.includes("online")) return "";
  if (takesMemos(user)) return "Away: your message will wait for them";
  if (!user.flags.length) return "Nobody has this name";
  if (user.flags.includes("guest")) return "Gone: no message can be left for a guest";
  return "Away: register to leave a message";
}

/** @param {string} name */
export function conversationPage(name) {
  const conversation = conversationWith(name.slice(0, 10));
  if (!document.hidden) markRead(conversation);
  const user = follow(conversation.name);
  const options = {
    place: `chat ${name.toLowerCase()}`,
    label: `Message ${conversation.name}`,
    empty: "Only the two of you see this conversation.",
    say: (/** @type {string} */ text) => sayTo(conversation.name, text),
  };
  return h(
    "main.conversation.card",
    {},
    h(
      "header.row",
      {},
      h("h1.grow", {}, userLink(user ?? { name: conversation.name, flags: [], rank: 0 })),
      h("span.faint", { role: "status" }, user && absence(user)),
    ),
    chat(options, conversation.lines.map(chatLine)),
  );
}
