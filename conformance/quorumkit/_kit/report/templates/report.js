"use strict";
// The page reads without this. It adds the search, and opens what a link or a printer needs.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const [search, wanted, found] = all("#search, #status, #found");
const everything = found.textContent;
const checks = all(".check").map((element) => ({
  element,
  name: element.querySelector(".name").textContent.toLowerCase(),
  ids: element.querySelector(".ids").textContent.toLowerCase().split(", "),
}));

function filter() {
  const text = search.value.trim().toLowerCase();
  const searching = Boolean(text || wanted.value);
  let count = 0;
  for (const { element, name, ids } of checks) {
    const hasStatus = !wanted.value || element.classList.contains(wanted.value);
    element.hidden = !(hasStatus && (name.includes(text) || ids.includes(text)));
    count += !element.hidden;
  }
  for (const group of all(".scenario, .profile")) {
    group.hidden = !group.querySelector(".check:not([hidden])");
  }
  for (const profile of all(".profile")) profile.open = searching;
  for (const part of all("main > :not(#checks)")) part.hidden = searching;
  found.textContent = searching ? `${count.toLocaleString("en")} of ${everything}` : everything;
  document.body.classList.toggle("searching", searching);
  if (searching) scrollTo(0, 0);
}

function stopSearching() {
  search.value = wanted.value = "";
  filter();
}

function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) stopSearching();
  const own = target.matches(".requirement") ? target.querySelector("details") : target;
  for (let at = own; at; at = at.parentElement) if (at.matches("details")) at.open = true;
  own?.querySelector(":scope > summary")?.focus({ preventScroll: true });
  target.scrollIntoView();
}

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = all(".cause:not([open]), .profile:not([open])");
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => openedForPrint.forEach((details) => (details.open = false)));

addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Escape" && event.target === search) {
    stopSearching();
  }
});
// A link to where the address already points changes no hash.
addEventListener("click", (event) => event.target.closest("a")?.href === location.href && reveal());
addEventListener("hashchange", reveal);
search.addEventListener("input", filter);
wanted.addEventListener("change", filter);
document.querySelector("search").hidden = false;
reveal();
