// Joins the parts: keeps the user's place, follows the server, and hands out keys and clicks.

import { byId, fill, on } from "./elements.js";
import { FrameList } from "./frames.js";
import { Inspector } from "./inspector.js";
import { faults, masthead, overview } from "./overview.js";
import { askForHex, whenPasted } from "./paste.js";
import { Plot } from "./plot.js";
import { ask, oneAtATime, Outdated, Refusal, unlessOutdated } from "./server.js";
import { quoted } from "./words.js";

/** @import { Frame, Overall, Place, Rows } from "./answers.js" */
/** @import { Subject } from "./plot.js" */

const POLL = 120; // milliseconds
const TYPING_PAUSE = 150;

const filter = /** @type {HTMLInputElement} */ (byId("filter"));

/** What the user has chosen. The address holds it too, so it outlasts a reload and can be a link. */
let view = fromAddress();
/** @type {Overall | null} */
let overall = null;
/** @type {number | null} Of a frame that fails, the candidate whose tree is shown. */
let candidate = null;
/** @type {Place} Of the chosen frame. */
let place = [0, 0];

const list = new FrameList((frame) => change({ frame }));
const plot = new Plot((frame) => change({ frame }));
const inspector = new Inspector();

function fromAddress() {
  const given = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const { tab = "capture", filter = "", frame, message, path, unit = "" } = given;
  /** @type {Subject | null} */
  const subject = message && path ? { message, path, unit } : null;
  return { tab, filter, frame: Math.max(1, parseInt(frame) || 1), subject };
}

let addressTimer = 0;
function toAddress() {
  const { tab, filter, frame, subject } = view;
  const parts = Object.entries({ tab: tab === "capture" ? "" : tab, filter, frame: `${frame}`, ...subject });
  const address = `#${new URLSearchParams(parts.filter(([, value]) => value))}`;
  clearTimeout(addressTimer); // Browsers limit how often it may change.
  addressTimer = setTimeout(() => history.replaceState(null, "", address), 200);
}

/** @param {Partial<typeof view>} changes */
function change(changes) {
  const before = view;
  view = { ...view, ...changes };
  if (filter.value !== view.filter && "filter" in changes) filter.value = view.filter;
  toAddress();
  if (view.tab !== before.tab) return void poll();
  if (view.frame !== before.frame) {
    candidate = null;
    loadFrame();
  }
  draw();
}

function draw() {
  if (!overall) return;
  const { reading } = overall;
  document.title = `${overall.title} · Wirebook`;
  fill(byId("masthead"), masthead(overall, view.tab));
  fill(byId("faults"), faults(overall, false));
  fill(byId("overview"), overview(reading, view.filter));
  list.show(reading, view.filter, view.frame);
  plot.show(reading, view.filter, view.subject, view.frame);
}

const loadFrame = oneAtATime(async () => {
  const [reading, number] = [overall?.reading, view.frame];
  /** @type {Frame | null} */
  const frame =
    reading && number <= reading.count
      ? await ask("frame", { reading: reading.id, number, candidate })
      : null;
  place = frame?.place ?? place;
  inspector.show(frame);
});

let shownTab = view.tab;
let lastStatus = "";
const poll = oneAtATime(async () => {
  const [before, { tab, frame }] = [overall?.reading, view];
  /** @type {Overall} */
  let status;
  try {
    status = await ask("status", { tab, packet: place[0], offset: place[1] });
  } catch (error) {
    if (overall && error instanceof Outdated) fill(byId("faults"), faults(overall, true));
    lastStatus = "";
    throw error;
  }
  const { reading, tabs } = status;
  if (tab !== view.tab) return true;
  if (!reading && Object.keys(tabs).length) return change({ tab: Object.keys(tabs)[0] });
  if (lastStatus === JSON.stringify(status)) return;
  const isNew = reading?.id !== before?.id;
  if (
    reading &&
    before &&
    isNew &&
    tab === shownTab &&
    frame === view.frame &&
    frame === inspector.frame?.number
  ) {
    // The edit may have cut the stream into other frames, so the number may not hold.
    view.frame =
      (await ask("number", { reading: reading.id, number: frame, packet: place[0], offset: place[1] })) || 1;
    toAddress();
  }
  if (reading?.done) view.frame = Math.max(1, Math.min(view.frame, reading.count));
  [overall, shownTab, lastStatus] = [status, tab, JSON.stringify(status)];
  draw();
  const shown = inspector.frame;
  if (isNew || shown?.number !== view.frame || (shown.findings.length && reading?.done !== before?.done))
    loadFrame();
});

let toastTimer = 0;
/** @param {string} text */
function toast(text) {
  fill(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), 3000);
}

/** @param {string} text @param {string} what */
async function copy(text, what) {
  const failure = () => toast("The browser did not allow copying.");
  await navigator.clipboard.writeText(text).then(() => toast(`Copied ${what}.`), failure);
}

/** The next frame in the list that is not explained, and after the last the first. */
async function nextLeft() {
  const [reading, query, frame] = [overall?.reading?.id, `is:left ${view.filter}`, view.frame];
  while (reading && frame === view.frame) {
    /** @type {Rows} */
    const { rows, scanned, end, count } = await ask("rows", { reading, query, around: frame + 1, count: 1 });
    if (rows[0]?.number > frame) return change({ frame: rows[0].number });
    if (scanned < end) continue;
    if (!count) return toast("Every frame in the list is explained.");
    return change({ frame: (await ask("rows", { reading, query, count: 1 })).rows[0].number });
  }
}

/** @type {Record<string, (index?: number) => unknown>} */
const actions = {
  paste: () => overall && askForHex(overall, inspector.frame),
  help: () => /** @type {HTMLDialogElement} */ (byId("help")).showModal(),
  close: () => /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog[open]"))?.close(),
  theme() {
    const { style } = document.documentElement;
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.theme = style.colorScheme = isDark ? "light" : "dark";
  },
  async example() {
    const number = inspector.frame?.number;
    if (number)
      await copy(await ask("example", { reading: overall?.reading?.id, number }), "as an <example>");
  },
  hex: () => inspector.frame && copy(inspector.frame.hex.replace(/..(?=.)/g, "$& "), "the hex"),
  plot(index = inspector.chosen) {
    const [message, { path = "", unit = null } = {}] = [
      inspector.frame?.name,
      inspector.frame?.branches[index],
    ];
    if (message && unit !== null) change({ subject: { message, path, unit } });
    else toast("Choose a number of a message first.");
  },
  alike(index = inspector.chosen) {
    const { path = "", literal = null } = inspector.frame?.branches[index] ?? {};
    if (literal === null) toast("Choose a value of a message first.");
    else change({ filter: `${quoted(path.replace(/\[\d+\]/g, ""))}=${quoted(literal)}` });
  },
  unplot: () => change({ subject: null }),
  filter: () => filter.select(),
  members: () => inspector.focus(),
  frames: () => byId("frames").focus(),
  nextLeft,
};

/** @type {Record<string, string>} */
const KEYS = {
  "/": "filter",
  "?": "help",
  t: "theme",
  e: "example",
  c: "hex",
  p: "plot",
  f: "alike",
  n: "nextLeft",
  Enter: "members",
  Escape: "frames",
};

/** @param {string} name @param {number} [index] */
async function act(name, index) {
  try {
    await actions[name](index);
  } catch (error) {
    if (error instanceof Refusal) toast(error.message);
    else unlessOutdated(error);
  }
}

const { body } = document;
on(body, "click", "act", (name) => act(name));
on(body, "click", "plot", (index) => act("plot", +index));
on(body, "click", "alike", (index) => act("alike", +index));
on(body, "click", "tab", (tab) => tab !== view.tab && change({ tab, frame: 1, filter: "" }));
on(body, "click", "candidate", (index) => {
  candidate = +index;
  loadFrame();
});
on(body, "click", "filter", (query, event) => {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  change({ filter: query === view.filter ? "" : query });
  if (view.filter) list.chooseNearest();
});

let typingTimer = 0;
filter.addEventListener("input", () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => change({ filter: filter.value }), TYPING_PAUSE);
});

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (target === filter) {
    if (!["Enter", "ArrowDown", "Escape"].includes(key)) return;
    change({ filter: key === "Escape" ? "" : filter.value });
    if (key !== "Escape") list.chooseNearest();
    act("frames");
  } else if (key === "Enter" && target instanceof Element && target.closest("a, button, summary")) return;
  else if (Object.hasOwn(KEYS, key)) act(KEYS[key]);
  else if (!inspector.press(event) && !list.press(key)) return;
  event.preventDefault();
});

addEventListener("paste", (event) => {
  const text = /** @type {ClipboardEvent} */ (event).clipboardData?.getData("text");
  if (!overall || !text || event.target === filter || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  askForHex(overall, inspector.frame, text);
});

whenPasted(() => {
  shownTab = ""; // These are other bytes, so there is no place to keep.
  change({ tab: "pasted", frame: 1, filter: "" });
  act("frames");
});

addEventListener("hashchange", () => change(fromAddress()));
document.documentElement.style.colorScheme = localStorage.theme ?? "";
filter.value = view.filter;
act("frames");
poll();
setInterval(poll, POLL);
