// Findings and reasons, worded as the terminal words them.

import { badge, element } from "./dom.js";

const PHRASES = { refused: "refused by", dropped: "silently dropped by", unknown: "unknown in", altered: "altered by" };

export const finding = ({ severity, rule, message, help }, where, name = "li") =>
  element(
    name,
    { class: `finding ${severity}` },
    element("div", {}, badge(severity, rule), " ", message),
    element("div", { class: "note" }, where, where && help && " · ", help),
  );

/** Such as "refused by codex, mcp-use". */
export const consequences = (hosts) =>
  Object.entries(PHRASES)
    .map(([verdict, phrase]) => [phrase, Object.keys(hosts).filter((host) => hosts[host] === verdict)])
    .filter(([, names]) => names.length > 0)
    .map(([phrase, names]) => `${phrase} ${names.join(", ")}`)
    .join("; ");

export const worst = (hosts) => Object.keys(PHRASES).find((verdict) => Object.values(hosts).includes(verdict));
