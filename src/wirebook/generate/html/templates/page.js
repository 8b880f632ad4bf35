"use strict";
const filter = document.getElementById("filter");
const theme = document.getElementById("theme");
const index = document.getElementById("index");
const entries = [...index.querySelectorAll("[data-words]")];
filter.hidden = theme.hidden = false;
document.documentElement.classList.add("scripted");

// Whether a word is the entry's id. "15" may be decimal or hex; "0f" and "0x0f" are hex.
function hasId(entry, word, radix) {
  const pattern = radix === 10 ? /^()(0|[1-9]\d*)$/ : /^(0x)?([\da-f]+)$/;
  const digits = word.match(pattern)?.[2];
  if (!digits || !entry.dataset.ids) return false;
  const typed = BigInt(radix === 10 ? digits : `0x${digits}`);
  return entry.dataset.ids.split(" ").some((each) => {
    const [id, mask] = each.split("/").map(BigInt);
    return (typed & mask) === id;
  });
}

const matches = (entry, word) => entry.dataset.words.includes(word) || hasId(entry, word, 10) || hasId(entry, word, 16);

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  let section = null;
  for (const entry of entries) {
    entry.hidden = !words.every((word) => matches(entry, word));
    if (entry.classList.contains("section")) section = entry;
    else if (section && !entry.hidden) section.hidden = false;
  }
  document.getElementById("no-match").hidden = !entries.length || entries.some((entry) => !entry.hidden);
}

function bestMatch() {
  const typed = filter.value.trim().toLowerCase();
  const shown = entries.filter((entry) => !entry.hidden);
  const named = shown.filter((entry) => !entry.classList.contains("section"));
  const nameOf = (entry) => entry.querySelector("span").textContent.toLowerCase();
  const withId = (radix) => named.find((entry) => typed.split(/\s+/).some((word) => /\d/.test(word) && hasId(entry, word, radix)));
  const linkOf = (entry) => entry?.firstChild.getAttribute("href");
  // A member or value, such as one command of hundreds, is found in its own row.
  const rows = named.flatMap((entry) => [...document.getElementById(linkOf(entry).slice(1)).querySelectorAll("tr[id] > .name")]);
  const rowWith = (test) => rows.find((cell) => test(cell.textContent.toLowerCase()))?.parentNode.id.replace(/^/, "#");
  return linkOf(named.find((entry) => nameOf(entry) === typed) ?? withId(10) ?? withId(16))
    ?? linkOf(named.find((entry) => nameOf(entry).includes(typed)))
    ?? rowWith((name) => name === typed) ?? rowWith((name) => name.includes(typed))
    ?? linkOf(named[0] ?? shown[0]);
}

// On a phone the index is folded away until the filter box is touched.
const unfold = (open) => document.body.classList.toggle("unfolded", open);
filter.addEventListener("focus", () => unfold(true));
filter.addEventListener("input", () => {
  unfold(true);
  applyFilter();
});
document.addEventListener("click", (event) => unfold(event.target === filter));

document.addEventListener("keydown", (event) => {
  if (event.target !== filter) {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea")) return;
    event.preventDefault();
    filter.focus({ preventScroll: true });
    filter.select();
  } else if (event.key === "Enter") {
    const anchor = bestMatch();
    if (!anchor) return;
    location.assign(anchor);
    unfold(false);
  } else if (event.key === "Escape") {
    filter.value = "";
    applyFilter();
    unfold(false);
  }
});

// Where the browser refuses storage, the choice lasts until the page is left.
function remembered(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

const style = document.documentElement.style;
style.colorScheme = remembered((storage) => storage.getItem("wirebook-theme")) ?? "";
theme.addEventListener("click", () => {
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  remembered((storage) => storage.setItem("wirebook-theme", style.colorScheme));
});

// A member lights up at once in the diagram, the table and the examples.
const MEMBERS = ".diagram a, tr.member, [data-member]";
const anchorOf = (part) => part.dataset.member ?? (part.id || part.getAttribute("href")?.slice(1));
document.addEventListener("pointerover", (event) => {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  const member = event.target.closest(MEMBERS);
  for (const other of member?.closest("article")?.querySelectorAll(MEMBERS) ?? []) {
    other.classList.toggle("lit", !!anchorOf(member) && anchorOf(other) === anchorOf(member));
  }
});

// The index follows the reader.
const links = new Map(entries.map((entry) => [entry.firstChild.getAttribute("href").slice(1), entry.firstChild]));
const watcher = new IntersectionObserver((changes) => {
  const arrived = changes.find((change) => change.isIntersecting);
  if (!arrived) return;
  index.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const link = links.get(arrived.target.id);
  link.setAttribute("aria-current", "location");
  const top = link.offsetTop - index.scrollTop;
  if (top < 0 || top > index.clientHeight - 60) index.scrollTop = link.offsetTop - index.clientHeight / 3;
}, { rootMargin: "-5% 0px -90% 0px" });
for (const id of links.keys()) watcher.observe(document.getElementById(id));

// On a long page the articles not yet seen have guessed heights, so a place in pixels would not outlast Back or a
// reload. The history keeps it by the article at the top instead.
if (document.body.classList.contains("long")) {
  const parts = [...document.querySelector("main").children];
  const keepPlace = () => {
    const at = parts.findIndex((part) => part.getBoundingClientRect().bottom > 0);
    if (at >= 0) history.replaceState({ at, top: parts[at].getBoundingClientRect().top }, "");
  };
  const returnToPlace = () => {
    const part = parts[history.state?.at];
    if (!part) return;
    part.style.contentVisibility = "visible";
    scrollBy(0, part.getBoundingClientRect().top - history.state.top);
  };
  let timer;
  addEventListener("scroll", () => (clearTimeout(timer), (timer = setTimeout(keepPlace, 100))));
  addEventListener("click", keepPlace, { capture: true });
  addEventListener("popstate", returnToPlace);
  addEventListener("load", () => (returnToPlace(), keepPlace()));
  history.scrollRestoration = "manual";
}

addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));
