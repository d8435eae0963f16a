// Builds the page. Strings only ever become text nodes, so nothing from a skill is parsed as HTML here.

export function element(name, attributes = {}, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[key] = value;
    else if (value !== undefined && value !== false) node.setAttribute(key, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** The page's whole state is in the address, so that reloading and the back button keep it. */
export function link(place, attributes, ...children) {
  const href = `#${new URLSearchParams(place)}`;
  return element("a", { href, "data-focus": href, ...attributes }, children);
}

export const number = (amount) => amount.toLocaleString("en");
export const plural = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const size = (bytes) => (bytes < 1024 ? plural(bytes, "byte") : `${number(Math.round(bytes / 102.4) / 10)} KiB`);
export const lastPart = (path) => path.slice(path.lastIndexOf("/") + 1);
export const badge = (kind, text = kind) => element("span", { class: `badge ${kind}` }, text);
export const code = (text) => element("pre", { tabindex: 0 }, text);
export const section = (title, ...children) => element("section", {}, element("h3", {}, title), children);
