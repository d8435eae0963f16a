// Keeps, across redraws and reloads, the focus, scroll positions, open folders and half-typed text.

import { element } from "./dom.js";

const recall = (key) => sessionStorage.getItem(key);
const remember = (key, value) => sessionStorage.setItem(key, value);

export function textField(key, initial, attributes = {}) {
  const input = element("input", { "data-focus": key, spellcheck: "false", ...attributes });
  input.value = recall(key) ?? initial;
  input.addEventListener("input", () => remember(key, input.value));
  return input;
}

export const forget = (key) => sessionStorage.removeItem(key);

export function folding(key, isOpenAtFirst, summary, ...children) {
  const heading = element("summary", { "data-focus": key }, summary);
  const details = element("details", {}, heading, children);
  details.open = (recall(key) ?? String(isOpenAtFirst)) === "true";
  heading.onclick = () => remember(key, !details.open);
  return details;
}

const scrollKey = () => `scroll ${location.hash}`;
let drawnAt;
history.scrollRestoration = "manual";
addEventListener("scroll", () => drawnAt === location.hash && remember(scrollKey(), scrollY));
// A link opens at its top or its anchor. Back and a reload return to where the reader was.
addEventListener("click", ({ target }) => target.closest("a")?.hash && forget(`scroll ${target.closest("a").hash}`));

/** On a narrow screen, an opened file is below the lists, and would be out of sight. */
function scrollToTarget() {
  const file = new URLSearchParams(location.hash.slice(1)).has("file") && document.querySelector(".file");
  const isOutOfSight = file && file.getBoundingClientRect().top > innerHeight / 2;
  const target = document.querySelector(".sought") ?? (isOutOfSight ? file : null);
  target?.scrollIntoView();
}

export function keepingPlace(redraw) {
  const { dataset, selectionStart, selectionEnd } = document.activeElement;
  const listAt = document.querySelector("[data-scroll]")?.scrollTop;
  const pageAt = drawnAt === location.hash ? scrollY : recall(scrollKey());
  const isNewPlace = drawnAt !== location.hash;
  redraw();
  drawnAt = location.hash;
  const scrolled = document.querySelector("[data-scroll]");
  scrolled?.scrollTo(0, listAt ?? 0);
  if (isNewPlace) scrolled?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  scrollTo(0, pageAt ?? 0);
  if (pageAt === null) scrollToTarget();
  const focused = [...document.querySelectorAll("[data-focus]")].find((node) => node.dataset.focus === dataset.focus);
  focused?.focus({ preventScroll: true });
  focused?.setSelectionRange?.(selectionStart, selectionEnd);
}
