// The list of skills, and its search.

import { address, badge, element, lastPart, link, list, note, oneTabStop, plural } from "./dom.js";
import { textField } from "./memory.js";

export const nameOf = (skill) => skill.name || lastPart(skill.path);

/** Where a skill lies, if its name does not say it: below another folder, or in one of several catalogs. */
export function whereabouts(state, skill) {
  const inCatalog = state.catalogs.length > 1 ? skill.path : skill.path.replace(`${skill.catalog}/`, "");
  return inCatalog === nameOf(skill) ? "" : inCatalog;
}

export function catalog(state, chosen) {
  const findings = Map.groupBy(state.findings, ({ skill }) => skill);
  const rows = new Map(state.skills.map((skill) => [skill, row(state, skill, findings.get(skill.path) ?? [], chosen)]));
  const groups = [false, true].map((isServed) => {
    const skills = state.skills.filter((skill) => skill.path in state.served === isServed);
    const heading = element("h2");
    const node = element(
      "section",
      {},
      heading,
      list(
        "",
        skills.map((skill) => rows.get(skill)),
      ),
    );
    return { title: isServed ? "Served" : "Left out", skills, heading, node };
  });
  const nothing = note("No skill matches.");
  const search = textField("search", "", { type: "search", "aria-label": "Search skills", placeholder: "Search  /" });
  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const [skill, node] of rows) {
      const text = `${skill.name} ${skill.path} ${state.descriptions[skill.path]}`.toLowerCase();
      node.hidden = !words.every((word) => text.includes(word));
    }
    for (const { title, skills, heading, node } of groups) {
      const count = skills.filter((skill) => !rows.get(skill).hidden).length;
      [heading.textContent, node.hidden] = [`${title} (${count})`, count === 0];
    }
    nothing.hidden = groups.some(({ node }) => !node.hidden);
  };
  const links = oneTabStop(
    element(
      "div",
      { "data-scroll": "" },
      groups.map(({ node }) => node),
      nothing,
    ),
  );
  search.oninput = filter;
  search.onkeydown = (event) => {
    const matches = [...rows].filter(([, node]) => !node.hidden).map(([skill]) => skill);
    const best = matches.find((skill) => nameOf(skill) === search.value.trim()) ?? matches[0];
    if (event.key === "Enter" && best) location.hash = address({ skill: best.path });
    if (event.key === "ArrowDown") {
      event.preventDefault();
      links.querySelector("li:not([hidden]) a")?.focus();
    }
  };
  filter();
  return element("nav", { class: "skills", "aria-label": "Skills" }, search, links);
}

function row(state, skill, findings, chosen) {
  const severity = skill.path in state.served ? "warning" : "error";
  const count = findings.filter((finding) => finding.severity === severity).length;
  const where = whereabouts(state, skill);
  const label = element("span", {}, nameOf(skill), where && element("small", {}, where));
  const attributes = { title: state.descriptions[skill.path], "aria-current": skill === chosen && "page" };
  return element(
    "li",
    {},
    link({ skill: skill.path }, attributes, label, count > 0 && badge(severity, plural(count, severity))),
  );
}
