// One skill as a client sees it, beside what the linter knows of it.

import { catalog, nameOf } from "./catalog.js";
import { address, badge, element, link, list, note, notice, plural } from "./dom.js";
import { servedFiles, unservedFile } from "./files.js";
import { consequences, finding, worst } from "./findings.js";
import { folding } from "./memory.js";

const MOST_FINDINGS_UNFOLDED = 3;

export async function skillsView(state, place) {
  const first = state.skills.find((skill) => skill.path in state.served) ?? state.skills[0];
  if (!place.skill && !first) return note("There are no skills yet. Start one with: skilllint new NAME");
  // The address must name the skill, or another would take its place unnoticed once it is gone.
  if (!place.skill) history.replaceState(null, "", address((place = { ...place, skill: first.path })));
  const chosen = state.skills.find((skill) => skill.path === place.skill);
  const shown = chosen
    ? await details(state, chosen, place)
    : notice("warning", `There is no skill at ${place.skill} now. It was deleted or moved.`);
  return element("div", { class: "columns" }, catalog(state, chosen), element("div", {}, shown));
}

async function details(state, skill, place) {
  const isServed = skill.path in state.served;
  const inSkill = (path) => (skill.path === "." ? path : path.slice(skill.path.length + 1));
  const findings = state.findings
    .filter((each) => each.skill === skill.path)
    .map((each) => ({ ...each, file: inSkill(each.path) }));
  const general = state.findings.filter((each) => each.skill === null && each.severity === "error");
  const files = await (isServed ? servedFiles : unservedFile)(state, skill, place, findings);
  const where = ({ file, start }) => {
    const text = file && `${file}${start ? `:${start.line}` : ""}`;
    return files.has(file) ? link({ skill: skill.path, file: files.uriOf(file), line: start?.line }, {}, text) : text;
  };
  const isShort = findings.length <= MOST_FINDINGS_UNFOLDED || !isServed;
  const listed = list(
    "findings",
    findings.map((each) => finding(each, where(each))),
  );
  return [
    general.length > 0 &&
      notice(
        "error",
        link({ view: "hosts" }, {}, `${plural(general.length, "error")} in the manifests or the catalog as a whole`),
      ),
    element("h2", {}, nameOf(skill), " ", !isServed && badge("error", "left out")),
    note(state.served[skill.path] ?? skill.path),
    reasons(skill, state.hosts),
    findings.length > 0 && folding(`findings ${skill.path}`, isShort, plural(findings.length, "finding"), listed),
    files.node,
  ];
}

function reasons(skill, hosts) {
  const loading = hosts.filter((host) => ["loads", "altered"].includes(skill.hosts[host.name].verdict));
  const summary = `Loads on ${loading.length} of ${hosts.length} hosts`;
  const item = (reason) => finding({ ...reason, severity: worst(reason.hosts) }, consequences(reason.hosts));
  return skill.reasons.length > 0
    ? folding("reasons", false, summary, list("findings", skill.reasons.map(item)))
    : element("p", { class: "whole" }, summary);
}
