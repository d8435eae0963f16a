// Builds the page. Strings only ever become text nodes, so nothing from a skill is parsed as HTML here.

export function element(name, attributes = {}, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[key] = value;
    else if (value !== undefined && value !== false) node.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

/** What the page shows is in its address, so that each thing has a link and Back works. */
export const address = (place) => `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;

export const link = (place, attributes, ...children) =>
  element("a", { href: address(place), "data-focus": address(place), ...attributes }, children);

const stopsIn = (list) => [...list.querySelectorAll("a, summary")];

function setTabStop(list, chosen) {
  for (const node of stopsIn(list)) node.tabIndex = node === chosen ? 0 : -1;
}

/** Makes Tab stop at the list's first item, or at its current item if that is preferred. */
export function resetTabStop(list, { prefersCurrent }) {
  const current = prefersCurrent && list.querySelector("[aria-current]");
  setTabStop(list, current || stopsIn(list)[0]);
}

/** A long list is one stop for Tab. The arrow keys move within it. */
export function oneTabStop(list) {
  resetTabStop(list, { prefersCurrent: true });
  list.onkeydown = (event) => {
    const visible = stopsIn(list).filter((node) => node.checkVisibility());
    const at = visible.indexOf(event.target);
    const next = visible[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: visible.length - 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    setTabStop(list, next);
    next.focus();
  };
  return list;
}

export const number = (amount) => amount.toLocaleString("en");
export const plural = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;

export function size(bytes) {
  if (bytes < 1024) return plural(bytes, "byte");
  const [amount, unit] = bytes < 1024 ** 2 ? [bytes / 1024, "KiB"] : [bytes / 1024 ** 2, "MiB"];
  return `${number(Math.round(amount * 10) / 10)} ${unit}`;
}

export const lastPart = (path) => path.slice(path.lastIndexOf("/") + 1);

/** A reported path relative to a skill, or "" if it is not inside the skill. The skill's own path may be ".". */
export function pathInSkill(skill, path) {
  if (skill.path === ".") return path.startsWith("../") ? "" : path;
  return path.startsWith(`${skill.path}/`) ? path.slice(skill.path.length + 1) : "";
}

export const badge = (kind, text = kind) => element("span", { class: `badge ${kind}` }, text);
export const note = (...children) => element("p", { class: "note" }, children);
export const notice = (kind, ...children) => element("p", { class: `notice ${kind}`, role: "alert" }, children);
export const code = (text) => element("pre", { tabindex: 0 }, text);
export const section = (title, ...children) => element("section", {}, element("h3", {}, title), children);
export const list = (kind, items) =>
  element(
    "ul",
    { class: kind },
    items.map((item) => (item.localName === "li" ? item : element("li", {}, item))),
  );

/** A wide table scrolls by itself, so that its words stay whole. */
export const scrolling = (label, table) =>
  element("div", { class: "scrolling", tabindex: 0, role: "group", "aria-label": label }, table);
