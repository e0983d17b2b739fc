"use strict";
// The page reads without this. It adds the search and the copy buttons, opens what a link or a
// printer needs, and keeps the reader's view in the browser's history.
const all = (selector) => [...document.querySelectorAll(selector)];
const [bar, search, wanted, found, nothing] = all("nav, #search, #status, #found, #nothing");

// Matching

/** The words of a text, without its case, quotes, spacing or a terminal's colours. */
function wordsOf(text) {
  const plain = text.replace(/\x1b?\[[\d;]+m|\p{Cf}/gu, "").normalize("NFKC").toLowerCase();
  return plain.match(/[\p{L}\p{M}\p{N}]+(-\d+\b)?/gu) ?? [];
}

const spaced = (words) => ` ${words.join(" ")} `;
const checks = all(".check").map((element) => {
  const name = element.querySelector(".name").textContent;
  const ids = wordsOf(element.querySelector(".ids").textContent);
  return { element, name, words: spaced(wordsOf(name)), ids, status: element.classList[1] };
});
const knownIds = new Set(checks.flatMap((check) => check.ids));
const LOG_WORDS = new Set(
  wordsOf("error fail failed xfail known warn unsupported pass passed skip skipped quorumkit"),
);

/** The checks whose whole string is among the words, as in a line from any log. */
function quotedIn(words) {
  const line = spaced(words);
  const quoted = checks.filter((check) => line.includes(check.words));
  const isPart = (a) => quoted.some((b) => b.words !== a.words && b.words.includes(a.words));
  return quoted.filter((check) => !isPart(check));
}

/** The checks that have all the words, in any order, and one of the requirements among them. */
function having(words) {
  const ids = words.filter((word) => knownIds.has(word));
  const rest = words.filter((word) => !knownIds.has(word));
  const has = (check, word) =>
    check.words.includes(word) ||
    check.status === word ||
    check.ids.some((id) => id.startsWith(`${word}-`));
  return checks.filter(
    (check) =>
      rest.every((word) => has(check, word)) &&
      (!ids.length || ids.some((id) => check.ids.includes(id))),
  );
}

function matching(text) {
  const words = wordsOf(text);
  if (!words.length) return checks.filter((check) => check.name.includes(text));
  const quoted = quotedIn(words);
  // A string of a word or two may be among the words by chance.
  if (quoted.some((check) => wordsOf(check.name).length > 2)) {
    return [...quoted, ...checks.filter((check) => check.words.includes(words.join(" ")))];
  }
  const matches = [...quoted, ...having(words)];
  if (matches.length) return matches;
  // A log may have cut the string short, after a status from another run.
  const rest = wordsOf(text.replace("a wrong approval", "")).filter((word) => !LOG_WORDS.has(word));
  return rest.length ? having(rest) : [];
}

// The reader's place

/** What is at the top of the window, and how far down it starts. */
function currentPlace() {
  const top = bar.getBoundingClientRect().bottom;
  const seen = [10, 40, 80, 160].map((y) => document.elementFromPoint(innerWidth / 2, top + y));
  // Results that are out of sight have only an estimated height, so a distance would not do.
  const near = seen.map((each) => each?.closest(".check, .cause, .requirement")).find(Boolean);
  return { id: near?.id, top: near?.getBoundingClientRect().top, scrollY };
}

function goTo(place) {
  const element = document.getElementById(place.id);
  if (!element) return scrollTo(0, place.scrollY);
  layOutAround(element);
  scrollBy(0, element.getBoundingClientRect().top - place.top);
}

/** Gives the results near an element their true height now, so that it does not move later. */
function layOutAround(element) {
  const groups = all(".scenario:not([hidden])");
  const at = groups.indexOf(element.closest(".scenario"));
  if (at < 0) return;
  for (const group of groups.slice(Math.max(at - 30, 0), at + 30)) {
    group.style.contentVisibility = "visible";
  }
}

// Searching

const everything = found.textContent;
const profiles = all(".profile");
/** While a search is on: the place and the open profiles that it took the reader from. */
let beforeSearch = null;
let focusedBeforeSearch = null;

function showMatches() {
  const searching = Boolean(beforeSearch);
  const matches = new Set(matching(search.value.trim()));
  let count = 0;
  for (const check of checks) {
    const shown = matches.has(check) && ["", check.status].includes(wanted.value);
    if (check.element.hidden === shown) check.element.hidden = !shown;
    count += shown;
  }
  for (const group of all(".scenario, .profile")) {
    group.hidden = !group.querySelector(".check:not([hidden])");
  }
  for (const part of all("main > :not(#checks)")) part.hidden = searching;
  found.textContent = searching ? `${count.toLocaleString("en")} of ${everything}` : everything;
  nothing.hidden = !searching || count > 0;
  document.body.classList.toggle("searching", searching);
}

function searchChanged() {
  if (!search.value.trim() && !wanted.value) return endSearch();
  beforeSearch ??= { place: currentPlace(), open: profiles.map((profile) => profile.open) };
  showMatches();
  for (const profile of profiles) profile.open = true;
  scrollTo(0, 0);
}

function endSearch() {
  if (!beforeSearch) return;
  const { place, open } = beforeSearch;
  beforeSearch = null;
  search.value = wanted.value = "";
  profiles.forEach((profile, index) => (profile.open = open[index]));
  showMatches();
  goTo(place);
}

// Links and history

// A key does not depend on the rest of the page, since a reload may bring a newer report.
const countIn = new Map();
const folds = all("details").map((element) => {
  const { id } = element.closest("[id]");
  countIn.set(id, (countIn.get(id) ?? 0) + 1);
  return { element, key: `${id} ${countIn.get(id)}`, openAtFirst: element.hasAttribute("open") };
});

function remember() {
  const toggled = folds.filter((fold) => fold.element.open !== fold.openAtFirst);
  const view = { text: search.value, status: wanted.value, beforeSearch, place: currentPlace() };
  const focused = document.activeElement.closest("details[id]")?.id;
  history.replaceState({ ...view, focused, toggled: toggled.map((fold) => fold.key) }, "");
}

function restore(view) {
  search.value = view.text;
  wanted.value = view.status;
  beforeSearch = view.beforeSearch;
  const toggled = new Set(view.toggled);
  for (const fold of folds) fold.element.open = fold.openAtFirst !== toggled.has(fold.key);
  showMatches();
  document.getElementById(view.focused)?.querySelector("summary").focus({ preventScroll: true });
  goTo(view.place);
}

function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) endSearch();
  const own = target.matches(".requirement") ? target.querySelector("details") : target;
  for (let at = own; at; at = at.parentElement) if (at.matches("details")) at.open = true;
  own?.querySelector(":scope > summary")?.focus({ preventScroll: true });
  layOutAround(target);
  target.scrollIntoView();
  remember();
}

function follow(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  remember();
  // The browser adds no entry for a link to the address that it is at, so Back would skip it.
  if (link.href === location.href) {
    event.preventDefault();
    history.pushState(null, "");
    reveal();
  }
}

// Copying and printing

function addCopyButton(command) {
  const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
  button.addEventListener("click", () => {
    getSelection().selectAllChildren(command);
    // Unlike `navigator.clipboard`, this also works on a page that is served without TLS.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
  button.setAttribute("aria-live", "polite");
  command.after(button);
}

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = all(".cause:not([open]), .profile:not([open])");
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => openedForPrint.forEach((details) => (details.open = false)));

// Wiring

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.isComposing) return;
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    if (!beforeSearch) focusedBeforeSearch = event.target;
    search.focus({ preventScroll: true });
    search.select();
  } else if (event.key === "Escape" && (beforeSearch || event.target === search)) {
    endSearch();
    search.blur();
    focusedBeforeSearch?.focus({ preventScroll: true });
  }
});
search.addEventListener("input", searchChanged);
wanted.addEventListener("change", searchChanged);
addEventListener("click", follow);
addEventListener("beforeunload", remember);
let settling;
addEventListener("popstate", () => {
  clearTimeout(settling);
  if (history.state) restore(history.state);
});
addEventListener("hashchange", () => history.state ?? reveal());
// The browser's own Back and Forward give no notice, so the view is stored whenever it settles.
for (const type of ["scroll", "toggle", "input"]) {
  const wait = () => {
    clearTimeout(settling);
    settling = setTimeout(remember, 300);
  };
  addEventListener(type, wait, { capture: true, passive: true });
}

const measureBar = () => document.body.style.setProperty("--bar", `${bar.offsetHeight}px`);
all(".command > pre").forEach(addCopyButton);
document.querySelector("search").hidden = false;
measureBar();
new ResizeObserver(measureBar).observe(bar);
history.scrollRestoration = "manual";
if (history.state) restore(history.state);
else reveal();
