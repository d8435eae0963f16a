// One skill as a client sees it, beside what the linter knows of it.

import { content } from "./content.js";
import { badge, element, lastPart, link, plural, section, size } from "./dom.js";
import { call, readDirectory, readFile } from "./mcp.js";

export async function skillsView(state, place) {
  const isServed = (skill) => skill.path in state.served;
  const chosen =
    state.skills.find((skill) => skill.path === place.skill) ?? state.skills.find(isServed) ?? state.skills[0];
  if (!chosen) return element("p", { class: "note" }, "There are no skills yet. Start one with: skilllint new NAME");
  const group = (title, skills) =>
    skills.length > 0 &&
    section(
      `${title} (${skills.length})`,
      element(
        "ul",
        {},
        skills.map((skill) => row(state, skill, chosen)),
      ),
    );
  const list = element(
    "nav",
    { class: "skills", "aria-label": "Skills", "data-scroll": "skills" },
    group(
      "Left out",
      state.skills.filter((skill) => !isServed(skill)),
    ),
    group("Served", state.skills.filter(isServed)),
  );
  const details = element(
    "div",
    { class: "details" },
    element("h2", {}, chosen.name ?? lastPart(chosen.path), " ", !isServed(chosen) && badge("error", "left out")),
    element("p", { class: "note" }, state.served[chosen.path] ?? chosen.path),
    findings(state.findings.filter((finding) => [chosen.path, null].includes(finding.skill))),
    hostsOf(chosen, state.hosts),
    isServed(chosen) && (await browser(state, chosen, place.file)),
  );
  return element("div", { class: "columns" }, list, details);
}

function row(state, skill, chosen) {
  const own = state.findings.filter((finding) => finding.skill === skill.path);
  const severity = skill.path in state.served ? "warning" : "error";
  const count = own.filter((finding) => finding.severity === severity).length;
  const attributes = { title: skill.path, "aria-current": skill === chosen && "page" };
  const name = element("span", {}, lastPart(skill.path));
  return element(
    "li",
    {},
    link({ skill: skill.path }, attributes, name, count > 0 && badge(severity, plural(count, severity))),
  );
}

function findings(list) {
  const item = ({ severity, rule, message, help, path, start }) =>
    element(
      "li",
      { class: severity },
      element("div", {}, badge(severity, rule), " ", message),
      element("div", { class: "note" }, `${path}${start ? `:${start.line}` : ""} · ${help}`),
    );
  return list.length > 0 && element("ul", { class: "findings" }, list.map(item));
}

function hostsOf(skill, hosts) {
  const loading = hosts.filter((host) => ["loads", "altered"].includes(skill.hosts[host.name].verdict));
  const chip = ({ name }) => {
    const { verdict, rules } = skill.hosts[name];
    return element("span", { class: `badge ${verdict}`, title: rules.join(", ") }, `${name}: ${verdict}`);
  };
  const losses = hosts.filter((host) => !loading.includes(host));
  const summary = link({ view: "hosts" }, {}, `Loads on ${loading.length} of ${hosts.length} hosts`);
  return element("p", { class: "chips" }, summary, losses.map(chip));
}

async function browser(state, skill, wanted) {
  const uri = state.served[skill.path];
  const records = (await call("skills/get", { uri })).skill.resources;
  const record = records.find((each) => each.uri === wanted) ?? records.find((each) => each.uri === uri);
  const file = await readFile(record.uri);
  const withheld = Object.entries(state.withheld).filter(([path]) => path.startsWith(`${skill.path}/`));
  const outcome = element("p", { role: "status", class: "note" });
  const verifyAll = async () => {
    let matching = 0;
    for (const each of records) matching += matches(await readFile(each.uri), each);
    outcome.textContent = `${matching} of ${plural(records.length, "file")} match their digests.`;
  };
  const withheldRow = ([path, why]) => element("li", { class: "note" }, `${path.slice(skill.path.length + 1)}: ${why}`);
  const files = element(
    "nav",
    { class: "files", "aria-label": "Files" },
    section("Files", await folder(uri.slice(0, uri.lastIndexOf("/")), skill.path, record.uri)),
    withheld.length > 0 && section("Withheld", element("ul", {}, withheld.map(withheldRow))),
    file.digest && element("button", { onclick: verifyAll, "data-focus": "verify" }, "Verify all digests"),
    outcome,
  );
  const heading = element(
    "div",
    { class: "file-heading" },
    element("strong", {}, decodeURIComponent(lastPart(record.uri))),
    element("span", { class: "note", title: record.digest }, `${size(record.size)} · ${record.digest.slice(0, 19)}…`),
    verdict(file, record),
  );
  const shown = await content(file, { uri: record.uri, skill: skill.path, records });
  return element("div", { class: "browser" }, files, element("div", { class: "file" }, heading, shown));
}

const matches = (file, record) => file.digest === record.digest && file.bytes.length === record.size;

function verdict(file, record) {
  if (!file.digest) return badge("unknown", "checking digests needs HTTPS or loopback");
  return matches(file, record) ? badge("loads", "digest matches") : badge("error", "digest differs");
}

async function folder(uri, skill, current) {
  const item = async ({ uri: child, mimeType }) => {
    const name = decodeURIComponent(lastPart(child));
    if (mimeType !== "inode/directory")
      return link({ skill, file: child }, { "aria-current": child === current && "page" }, name);
    return element("details", { open: "" }, element("summary", {}, `${name}/`), await folder(child, skill, current));
  };
  const items = await Promise.all((await readDirectory(uri)).map(item));
  return element(
    "ul",
    {},
    items.map((each) => element("li", {}, each)),
  );
}
