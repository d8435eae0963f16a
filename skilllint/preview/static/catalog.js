// The list of skills, and its search.

import { address, badge, element, link, list, note, oneTabStop, plural, resetTabStop } from "./dom.js";
import { matchingSkills, nameOf, searchField } from "./search.js";

/** A skill's path, if its name is not enough: in a subdirectory, or in one of several catalogs. */
export function distinguishingPath(state, skill) {
  const inCatalog = state.catalogs.length > 1 ? skill.path : skill.path.replace(`${skill.catalog}/`, "");
  return inCatalog === nameOf(skill) || inCatalog === "." ? "" : inCatalog;
}

export function catalog(state, chosen) {
  const findings = Map.groupBy(state.findings, ({ skill }) => skill);
  const rows = new Map(state.skills.map((skill) => [skill, row(state, skill, findings.get(skill.path) ?? [], chosen)]));
  const results = oneTabStop(element("div", { "data-scroll": "" }));
  const search = searchField("search");
  const isServed = (skill) => skill.path in state.served;

  const group = ([served, skills]) => {
    const heading = element("h2", {}, `${served ? "Served" : "Left out"} (${skills.length})`);
    const items = skills.map((skill) => rows.get(skill));
    return element("section", {}, heading, list("", items));
  };
  const showResults = () => {
    const isSearching = search.value.trim() !== "";
    // The group with the best match comes first. Without a search, the skills that need attention do.
    const groups = [...Map.groupBy(matchingSkills(state, search.value), isServed)];
    if (!isSearching) groups.sort(([a], [b]) => a - b);
    results.replaceChildren(...groups.map(group));
    if (groups.length === 0) results.append(note("No skill matches."));
    resetTabStop(results, { prefersCurrent: !isSearching });
  };
  search.oninput = showResults;
  search.onkeydown = (event) => {
    if (event.key === "Enter") {
      const [best] = matchingSkills(state, search.value);
      if (best) location.hash = address({ skill: best.path });
    } else if (event.key === "ArrowDown") {
      event.preventDefault();
      results.querySelector("a")?.focus();
    }
  };
  showResults();
  return element("nav", { class: "skills", "aria-label": "Skills" }, search, results);
}

function row(state, skill, findings, chosen) {
  const severity = skill.path in state.served ? "warning" : "error";
  const count = findings.filter((finding) => finding.severity === severity).length;
  const where = distinguishingPath(state, skill);
  const label = element("span", {}, nameOf(skill), where && element("small", {}, where));
  const attributes = { title: state.descriptions[skill.path], "aria-current": skill === chosen && "page" };
  return element(
    "li",
    {},
    link({ skill: skill.path }, attributes, label, count > 0 && badge(severity, plural(count, severity))),
  );
}
