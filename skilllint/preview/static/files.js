// A skill's files: the tree, and the open file with its digest.

import {
  badge,
  element,
  lastPart,
  link,
  list,
  note,
  notice,
  oneTabStop,
  pathInSkill,
  plural,
  section,
  size,
} from "./dom.js";
import { fetchJson } from "./http.js";
import { call, readDirectory, readFile } from "./mcp.js";
import { folding } from "./memory.js";
import { image, isImage, rendered } from "./rendered.js";
import { source } from "./source.js";

const MAIN = "SKILL.md";

const pane = (heading, content) =>
  element(
    "div",
    { class: "file" },
    element("div", { class: "file-heading" }, heading),
    element(
      "div",
      { id: "content", tabindex: 0, role: "region", "aria-label": "The file's content", "data-focus": "content" },
      content,
    ),
  );

export async function unservedFile(_state, skill, place, findings) {
  const { text } = await fetchJson(`api/unserved?${new URLSearchParams({ skill: skill.path })}`);
  const isMain = (file) => text !== null && file.toUpperCase() === MAIN.toUpperCase();
  const heading = [element("strong", {}, MAIN), element("span", { class: "note" }, "not served; secrets are masked")];
  const node =
    text !== null &&
    pane(
      heading,
      source(
        text,
        findings.filter(({ file }) => isMain(file)),
        place.line,
      ),
    );
  return { node, has: isMain, uriOf: () => undefined };
}

export async function servedFiles(state, skill, place, findings) {
  const uri = state.served[skill.path];
  const root = uri.slice(0, -MAIN.length);
  const records = (await call("skills/get", { uri })).skill.resources;
  const pathOf = (each) => decodeURIComponent(each.slice(root.length));
  const uris = new Map(records.map((each) => [pathOf(each.uri), each.uri]));
  const record = records.find((each) => each.uri === (place.file ?? uri));
  const shown = record
    ? await openFile(
        record,
        { ...place, file: record.uri },
        records,
        findings.filter(({ file }) => file === pathOf(record.uri)),
      )
    : notice("warning", `${pathOf(place.file)} is not served now. It was deleted, moved or withheld.`);
  const withheld = Object.entries(state.withheld).filter(([path]) => pathInSkill(skill, path));
  const files = element(
    "nav",
    { class: "files", "aria-label": "Files" },
    section("Files", oneTabStop(await folder(root.slice(0, -1), skill.path, record?.uri))),
    withheld.length > 0 &&
      section(
        "Withheld",
        list(
          "note",
          withheld.map(([path, why]) => `${pathInSkill(skill, path)}: ${why}`),
        ),
      ),
    crypto.subtle && verifyButton(records, pathOf),
  );
  const node = element("div", { class: "browser" }, files, shown);
  return { node, has: (file) => uris.has(file), uriOf: (file) => uris.get(file) };
}

async function openFile(record, place, records, findings) {
  const file = await readFile(record.uri);
  const isMarkdown = file.mimeType === "text/markdown" && file.text !== undefined;
  const isRendered = isMarkdown && place.tab === "rendered";
  const tab = (title, name, isCurrent) =>
    link({ skill: place.skill, file: place.file, tab: name }, { "aria-current": isCurrent && "page" }, title);
  const heading = [
    element("strong", {}, decodeURIComponent(lastPart(record.uri))),
    isMarkdown &&
      element(
        "span",
        { class: "tabs" },
        tab("Source", undefined, !isRendered),
        tab("Rendered", "rendered", isRendered),
      ),
    element("span", { class: "note size" }, size(record.size)),
    copyButton(record.digest),
    verdict(file, record),
  ];
  if (isImage(file)) return pane(heading, image(file, lastPart(record.uri)));
  if (file.text === undefined) return pane(heading, note(`${size(file.bytes.length)} of binary data, sent as a blob.`));
  return pane(heading, isRendered ? await rendered(file, place, records) : source(file.text, findings, place.line));
}

function copyButton(digest) {
  const button = element(
    "button",
    { class: "digest", title: digest, "data-focus": "digest" },
    `Copy ${digest.slice(0, 15)}…`,
  );
  // Without HTTPS or loopback there is no clipboard, so the digest is shown whole.
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(digest);
      button.textContent = "Copied";
    } catch {
      button.replaceWith(element("code", {}, digest));
    }
  };
  return button;
}

function verifyButton(records, pathOf) {
  const outcome = element("p", { role: "status", class: "note" });
  const verifyAll = async () => {
    const differing = [];
    try {
      for (const [index, record] of records.entries()) {
        outcome.textContent = `Checking file ${index + 1} of ${records.length}…`;
        if (!matches(await readFile(record.uri), record)) differing.push(pathOf(record.uri));
      }
    } catch (error) {
      outcome.textContent = `The digests could not be checked. ${error.message}`;
      return;
    }
    const matching = records.length - differing.length;
    outcome.textContent = `${matching} of ${plural(records.length, "file")} match their digests.`;
    if (differing.length > 0) outcome.append(` Different: ${differing.join(", ")}.`);
  };
  return [element("button", { onclick: verifyAll, "data-focus": "verify" }, "Verify all digests"), outcome];
}

const matches = (file, record) => file.digest === record.digest && file.bytes.length === record.size;

function verdict(file, record) {
  if (!file.digest) return badge("unknown", "checking digests needs HTTPS or loopback");
  return matches(file, record) ? badge("loads", "digest matches") : badge("error", "digest differs");
}

async function folder(uri, skill, current) {
  const item = async ({ uri: child, mimeType }) => {
    const name = decodeURIComponent(lastPart(child));
    if (mimeType === "inode/directory") return folding(child, true, `${name}/`, await folder(child, skill, current));
    return link({ skill, file: child }, { "aria-current": child === current && "page" }, name);
  };
  return list("", await Promise.all((await readDirectory(uri)).map(item)));
}
