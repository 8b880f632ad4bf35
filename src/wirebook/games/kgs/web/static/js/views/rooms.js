// The list of rooms, and the dialogs that make, rename and close one.

import { h } from "../dom.js";
import { mine } from "../model/offers.js";
import { closeRoom, createRoom, joined, renameRoom, rooms } from "../model/rooms.js";
import { isGuest } from "../model/session.js";
import { talk } from "../model/talk.js";
import { closeDialog, closeDialogOnce, linkTo, openDialog } from "../screen.js";
import { counted } from "../words.js";
import { icon, iconButton } from "./icons.js";
import { PRIMARY, button, confirmation, dialog, dialogButtons, field } from "./parts.js";

/** @import {Room} from "../../../protocol.js" */

/** @param {Room | undefined} current */
export function roomList(current) {
  const links = [...rooms.values()].map(({ channel, name, flags, users }) => {
    const heads = joined.get(channel)?.users.size ?? users;
    return h(
      "a.row",
      { key: channel, href: linkTo("room", channel), "aria-current": channel === current?.channel },
      h("span.grow", {}, name),
      talk.unreadRooms.includes(channel) && h("span.dot", { role: "img", "aria-label": "Unread" }),
      mine.offer?.room === channel && channel !== current?.channel && h("span.tag", {}, "your offer"),
      flags.includes("private") && icon("lock"),
      heads > 0 && h("span.faint", { title: counted(heads, "user") }, heads),
    );
  });
  return h(
    "nav.rooms",
    { "aria-label": "Rooms" },
    h(
      "header.row",
      {},
      h("h2.grow", {}, "Rooms"),
      !isGuest() && iconButton("plus", "New room", { onclick: () => openDialog(roomDialog) }),
    ),
    links,
  );
}

const roomDialog = () =>
  dialog(
    {
      title: "New room",
      submit: ({ name, description }) => closeDialogOnce(createRoom(name.trim(), description.trim())),
    },
    field("Name", { name: "name", required: true, maxlength: 50, autofocus: true }),
    field("Description", { name: "description", maxlength: 500 }),
    dialogButtons("Create"),
  );

/** @param {Room} room */
export function roomSettings({ channel, name }) {
  const explanation = "Everyone leaves it, and its games move to the main room.";
  const closing = confirmation(`Close ${name}?`, explanation, "Close room", () => closeRoom(channel));
  return dialog(
    { title: "Your room", submit: (values) => closeDialogOnce(renameRoom(channel, values.name.trim())) },
    field("Name", {
      name: "name",
      value: name,
      required: true,
      pattern: ".*\\S.*",
      maxlength: 50,
      autofocus: true,
    }),
    h(
      "footer.row.end",
      {},
      button("Close room", () => openDialog(closing), { class: "other" }),
      button("Cancel", closeDialog),
      h("button", PRIMARY, "Rename"),
    ),
  );
}
