// One skill as a client sees it, beside the linter's findings.

import { catalog } from "./catalog.js";
import { address, badge, element, link, list, note, notice, pathInSkill, plural } from "./dom.js";
import { servedFiles, unservedFile } from "./files.js";
import { consequences, finding, worst } from "./findings.js";
import { folding } from "./memory.js";
import { nameOf } from "./search.js";

const MAX_FINDINGS_UNFOLDED = 3;

export async function skillsView(state, place) {
  const first = state.skills.find((skill) => skill.path in state.served) ?? state.skills[0];
  if (!place.skill && !first) {
    return [notShown(state), note("There are no skills yet. Start one with: skilllint new NAME")];
  }
  // The URL must name the skill. Otherwise, if it were deleted, another would replace it unnoticed.
  if (!place.skill) {
    place = { ...place, skill: first.path };
    history.replaceState(null, "", address(place));
  }
  const chosen = state.skills.find((skill) => skill.path === place.skill);
  const shown = chosen
    ? await details(state, chosen, place)
    : notice("warning", `There is no skill at ${place.skill} now. It was deleted or moved.`);
  return [notShown(state), element("div", { class: "columns" }, catalog(state, chosen), element("div", {}, shown))];
}

/** What a reader may expect in the list of skills, and why it is not there. */
function notShown({ notes, misplaced }) {
  const summary = `Not shown: ${plural(misplaced.length, "path")} that no host reads as a skill`;
  const items = misplaced.map((each) => finding(each, each.path));
  const isOpen = misplaced.length <= MAX_FINDINGS_UNFOLDED;
  return [
    notes.map((text) => element("p", { class: "notice unknown" }, text)),
    misplaced.length > 0 &&
      element("div", { class: "notice unknown" }, folding("misplaced", isOpen, summary, list("findings", items))),
  ];
}

async function details(state, skill, place) {
  const isServed = skill.path in state.served;
  const findings = state.findings
    .filter((each) => each.skill === skill.path)
    .map((each) => ({ ...each, file: pathInSkill(skill, each.path) }));
  const misplacedRules = new Set(state.misplaced.map(({ rule }) => rule)); // these are shown above already
  const general = state.findings.filter(
    ({ skill, severity, rule }) => skill === null && severity === "error" && !misplacedRules.has(rule),
  );
  const files = await (isServed ? servedFiles : unservedFile)(state, skill, place, findings);
  const where = ({ file, start }) => {
    const text = file && `${file}${start ? `:${start.line}` : ""}`;
    return files.has(file) ? link({ skill: skill.path, file: files.uriOf(file), line: start?.line }, {}, text) : text;
  };
  const isShort = findings.length <= MAX_FINDINGS_UNFOLDED || !isServed;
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
    !isServed && element("p", {}, "The preview does not serve this skill until its errors are fixed."),
    reasons(skill, state.hosts, isServed),
    findings.length > 0 && folding(`findings ${skill.path}`, isShort, plural(findings.length, "finding"), listed),
    files.node,
  ];
}

function reasons(skill, hosts, isServed) {
  const loading = hosts.filter((host) => ["loads", "altered"].includes(skill.hosts[host.name].verdict));
  const share = `${loading.length} of ${hosts.length} hosts`;
  const summary = isServed ? `Loads on ${share}` : `If it were installed despite its errors, ${share} would load it`;
  const item = (reason) => finding({ ...reason, severity: worst(reason.hosts) }, consequences(reason.hosts));
  return skill.reasons.length > 0
    ? folding("reasons", false, summary, list("findings", skill.reasons.map(item)))
    : element("p", { class: "whole" }, summary);
}
