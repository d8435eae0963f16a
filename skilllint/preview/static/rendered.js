// Rendered Markdown. It is untrusted: only known elements are copied, with only a list's start and a cell's alignment.

import { code, element, link, scrolling } from "./dom.js";
import { fetchJson } from "./http.js";
import { readFile } from "./mcp.js";

const KEPT = new Set(
  "p h1 h2 h3 h4 h5 h6 ul ol li blockquote code em strong del hr br thead tbody tr".split(" "),
);
// SVG can hold scripts and links, so it is shown as source.
const IMAGE_TYPES = new Set(["image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/avif"]);

export const isImage = (file) => IMAGE_TYPES.has(file.mimeType);

/** `records` are those of the skill's entry. */
export async function rendered(file, place, records) {
  let frontmatter, html;
  try {
    ({ frontmatter, html } = await fetchJson("api/markdown", { method: "POST", body: file.bytes }));
  } catch (error) {
    if (error.status === 413) return aside("This file is too large to render.");
    throw error;
  }
  // A template's content is printable: it runs and loads nothing.
  const parsed = document.createElement("template");
  parsed.innerHTML = html;
  const body = await copyChildren(parsed.content, { ...place, records });
  const article = element("article", {}, frontmatter && code(frontmatter.trimEnd()), body);
  headingAt(article, place.anchor ?? "")?.classList.add("sought");
  return article;
}

/** Renderers spell anchors differently, so only letters and digits are compared. Equal titles are numbered. */
function headingAt(article, anchor) {
  const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const titled = Map.groupBy(article.querySelectorAll("h1, h2, h3, h4, h5, h6"), (node) => letters(node.textContent));
  const [, title = "", repeat] = /^(.*)-(\d+)$/.exec(anchor) ?? [];
  return (anchor && (titled.get(letters(anchor))?.[0] ?? titled.get(letters(title))?.[repeat])) || undefined;
}

const aside = (text) => element("span", { class: "note" }, text);
const copyChildren = (node, context) => Promise.all([...node.childNodes].map((child) => copy(child, context)));

export function image(file, alt) {
  const src = URL.createObjectURL(new Blob([file.bytes], { type: file.mimeType }));
  return element("img", { src, alt, onload: () => URL.revokeObjectURL(src) });
}

async function copy(node, context) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.textContent;
  const name = node.localName;
  if (name === "img") return embedded(node.getAttribute("src") ?? "", node.getAttribute("alt") ?? "", context);
  if (name === "input") return node.hasAttribute("checked") ? "☑ " : "☐ ";
  const children = await copyChildren(node, context);
  if (name === "a") return anchor(node.getAttribute("href") ?? "", children, context);
  if (name === "pre") return code(children);
  if (name === "table") return scrolling("Table", element("table", {}, children));
  if (name === "th" || name === "td") {
    const alignment = /text-align: (center|right)/.exec(node.getAttribute("style"))?.[1];
    return element(name, { class: alignment && `align-${alignment}` }, children);
  }
  return KEPT.has(name) ? element(name, { start: name === "ol" && node.start }, children) : children;
}

async function embedded(source, alt, context) {
  const uri = ownFile(source, context);
  const file = uri && (await readFile(uri));
  return file && isImage(file) ? image(file, alt) : aside(`[image not loaded: ${alt || source}]`);
}

function anchor(href, children, context) {
  const file = ownFile(href, context);
  const sought = new URLSearchParams(`anchor=${href.split("#")[1] ?? ""}`).get("anchor");
  if (file) return link({ skill: context.skill, file, tab: "rendered", anchor: sought }, {}, children);
  if (/^https?:\/\//i.test(href))
    return element("a", { href, title: href, target: "_blank", rel: "noreferrer" }, children);
  return element("u", { title: href }, children);
}

/** The URI of the skill's own file that a relative reference names, if any. */
function ownFile(reference, { file, records }) {
  const path = (each, base) => decodeURIComponent(new URL(each, base).pathname);
  const inCatalog = (each) => each.replace("skill://", "https://catalog/");
  try {
    if (/^([a-z][\w+.-]*:|\/)/i.test(reference)) return undefined;
    const wanted = path(reference, inCatalog(file));
    return records.find((record) => path(inCatalog(record.uri)) === wanted)?.uri;
  } catch {
    return undefined;
  }
}
