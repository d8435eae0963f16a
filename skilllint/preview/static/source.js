// A file exactly as the model reads it, with line numbers and the findings in place.

import { element, note } from "./dom.js";
import { finding } from "./findings.js";

const MAX_LINES = 20_000;
const MAX_CHARACTERS = 1_000_000;
// Characters that hide, or that reorder the text around them. Joiners are left to scripts and emoji.
const INVISIBLE = /((?![\t\u200c\u200d])[\p{Cc}\p{Cf}\u2028\u2029])/u;

export function source(text, findings, targetLine) {
  const all = text.slice(0, MAX_CHARACTERS).split(/(?<=\n|\r(?!\n))/);
  const lines = all.slice(0, MAX_LINES);
  const byLine = Map.groupBy(
    findings.filter(({ start }) => start),
    ({ start }) => Math.min(start.line, lines.length),
  );
  const row = (line, index) => {
    const here = byLine.get(index + 1) ?? [];
    const attributes = { class: index + 1 === Number(targetLine) ? "line sought" : "line", "data-number": index + 1 };
    return [element("div", attributes, marked(line, here[0], index + 1)), here.map((each) => finding(each, "", "div"))];
  };
  const isCut = all.length > lines.length || text.length > MAX_CHARACTERS;
  return element(
    "div",
    { class: "source" },
    lines.map(row),
    isCut && note("The file is too large to show in full."),
  );
}

/** Columns count code points, from 1, after any byte order mark. */
function marked(line, found, lineNumber) {
  const [, body, ending] = /^(.*?)(\r?\n?)$/s.exec(line);
  if (!found) return [visible(body), ending];
  const letters = [...body];
  const shift = lineNumber === 1 && letters[0] === "\ufeff" ? 0 : 1;
  const [from, to] = [
    found.start.column - shift,
    found.end.line === lineNumber ? found.end.column - shift : letters.length,
  ];
  const part = (...range) => visible(letters.slice(...range).join(""));
  return [part(0, from), element("mark", { class: found.severity }, part(from, to)), part(to), ending];
}

function visible(text) {
  const code = (letter) => `U+${letter.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  return text
    .split(INVISIBLE)
    .map((part, index) => (index % 2 ? element("bdi", { "data-code": code(part) }, part) : part));
}
