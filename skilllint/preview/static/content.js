// Shows a skill's file. Its content is untrusted: only listed elements are copied, and none of their attributes.

import { code, element, link, size } from "./dom.js";
import { readFile } from "./mcp.js";

const KEPT = new Set(
  "p h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code em strong b i del hr br table thead tbody tr th td sub sup kbd".split(
    " ",
  ),
);
const DROPPED = new Set("script style svg math iframe object embed template noscript".split(" "));
// SVG can hold scripts and links, so it is shown as source.
const IMAGE_TYPES = new Set(["image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/avif"]);
const LONGEST_TEXT = 1_000_000;

/** `context` has the file's URI, the skill's path and the records of its entry. */
export async function content(file, context) {
  if (IMAGE_TYPES.has(file.mimeType)) return image(file, context.uri);
  if (file.text === undefined) return note(`${size(file.bytes.length)} of binary data, sent as a blob.`);
  if (file.text.length > LONGEST_TEXT)
    return element("div", {}, note("The start only:"), code(file.text.slice(0, LONGEST_TEXT)));
  if (file.mimeType !== "text/markdown") return code(file.text);
  const { frontmatter, html } = await (await fetch("api/markdown", { method: "POST", body: file.bytes })).json();
  // A template's content is inert: it runs and loads nothing.
  const parsed = document.createElement("template");
  parsed.innerHTML = html;
  const body = await copyChildren(parsed.content, context);
  return element("article", {}, frontmatter && code(frontmatter.trimEnd()), body);
}

const note = (text) => element("span", { class: "note" }, text);
const copyChildren = (node, context) => Promise.all([...node.childNodes].map((child) => copy(child, context)));

function image(file, alt) {
  const src = URL.createObjectURL(new Blob([file.bytes], { type: file.mimeType }));
  return element("img", { src, alt, onload: () => URL.revokeObjectURL(src) });
}

async function copy(node, context) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.nodeType !== Node.ELEMENT_NODE || DROPPED.has(node.localName)) return null;
  if (node.localName === "img")
    return embedded(node.getAttribute("src") ?? "", node.getAttribute("alt") ?? "", context);
  const children = await copyChildren(node, context);
  if (node.localName === "a") return anchor(node.getAttribute("href") ?? "", children, context);
  return KEPT.has(node.localName) ? element(node.localName, {}, children) : children;
}

async function embedded(source, alt, context) {
  const uri = ownFile(source, context);
  const file = uri && (await readFile(uri));
  return file && IMAGE_TYPES.has(file.mimeType) ? image(file, alt) : note(`[image not loaded: ${alt || source}]`);
}

function anchor(href, children, context) {
  const uri = ownFile(href, context);
  if (uri) return link({ skill: context.skill, file: uri }, {}, children);
  if (/^https?:\/\//i.test(href))
    return element("a", { href, title: href, target: "_blank", rel: "noreferrer" }, children);
  return element("u", { title: href }, children);
}

/** The URI of the skill's own file that a relative reference names, if any. */
function ownFile(reference, { uri, records }) {
  const path = (each, base) => decodeURIComponent(new URL(each, base).pathname);
  const inCatalog = (each) => each.replace("skill://", "https://catalog/");
  try {
    if (/^([a-z][\w+.-]*:|\/)/i.test(reference)) return undefined;
    const wanted = path(reference, inCatalog(uri));
    return records.find((record) => path(inCatalog(record.uri)) === wanted)?.uri;
  } catch {
    return undefined;
  }
}
