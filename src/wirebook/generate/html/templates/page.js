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
  return named.find((entry) => nameOf(entry) === typed)
    ?? withId(10) ?? withId(16)
    ?? named.find((entry) => nameOf(entry).includes(typed)) ?? named[0] ?? shown[0];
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
    bestMatch()?.querySelector("a").click();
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
document.addEventListener("pointerover", (event) => {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  const member = event.target.closest("[data-member]");
  for (const other of member?.closest("article")?.querySelectorAll("[data-member]") ?? []) {
    other.classList.toggle("lit", other.dataset.member === member.dataset.member);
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

addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));
