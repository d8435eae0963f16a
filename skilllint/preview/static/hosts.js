// Skills against hosts, and the reasons.

import { badge, element, lastPart, link, plural, section } from "./dom.js";

const MARKS = { loads: "✓", altered: "~", refused: "✕", dropped: "∅", unknown: "?" };

export function hostsView(state) {
  const heading = (host) =>
    element(
      "th",
      { scope: "col", title: host.title },
      element("span", {}, host.name + (host.evidence === "documentation" ? "*" : "")),
    );
  const cell = ({ verdict, rules }) =>
    element("td", { class: verdict, title: [verdict, ...rules].join(", "), "aria-label": verdict }, MARKS[verdict]);
  const row = (skill) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, link({ skill: skill.path }, { title: skill.path }, lastPart(skill.path))),
      state.hosts.map((host) => cell(skill.hosts[host.name])),
    );
  const head = element("thead", {}, element("tr", {}, element("td"), state.hosts.map(heading)));
  const legend = Object.entries(MARKS).map(([verdict, mark]) => badge(verdict, `${mark} ${verdict}`));
  return element(
    "div",
    {},
    element("h2", {}, "Which hosts load which skill"),
    element("p", { class: "chips" }, legend, element("span", { class: "note" }, "* known from documentation only")),
    element("table", { class: "matrix" }, head, element("tbody", {}, state.skills.map(row))),
    reasons(state.skills),
  );
}

function reasons(skills) {
  const groups = new Map();
  for (const skill of skills) {
    for (const reason of skill.reasons) {
      const key = JSON.stringify([reason.rule, reason.hosts]);
      groups.set(key, { ...reason, count: (groups.get(key)?.count ?? 0) + 1, example: skill.path });
    }
  }
  const item = ({ rule, message, help, hosts, count, example }) =>
    element(
      "li",
      {},
      element(
        "div",
        {},
        element("strong", {}, rule),
        ` in ${plural(count, "skill")}. ${lastPart(example)}: ${message}`,
      ),
      element("div", { class: "note" }, `${Object.keys(hosts).join(", ")} · ${help}`),
    );
  const ordered = [...groups.values()].sort((a, b) => b.count - a.count);
  return ordered.length > 0 && section("Reasons", element("ul", { class: "findings" }, ordered.map(item)));
}
