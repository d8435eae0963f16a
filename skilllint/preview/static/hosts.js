// What each host gets, the reasons, and each skill against each host: `compat`, with links.

import { distinguishingPath } from "./catalog.js";
import { badge, element, link, list, note, plural, scrolling, section } from "./dom.js";
import { consequences, finding, worst } from "./findings.js";
import { folding } from "./memory.js";
import { matchingSkills, nameOf, searchField } from "./search.js";

const MARKS = { loads: "✓", altered: "~", refused: "✕", dropped: "∅", unknown: "?" };
const MAX_PLACES_UNFOLDED = 3;

export function hostsView(state) {
  const labels = new Map(
    state.hosts.map(({ name, evidence }) => [name, name + (evidence === "documentation" ? "*" : "")]),
  );
  const general = state.findings.filter(({ skill }) => skill === null);
  const place = ({ path, start }) => `${path}${start ? `:${start.line}` : ""}`;
  return [
    element("h2", {}, "What each host gets"),
    note("* known from documentation only; the loader was not run"),
    reach(state, labels),
    general.length > 0 &&
      section(
        "Manifests, and the catalog as a whole",
        list(
          "findings",
          general.map((each) => finding(each, place(each))),
        ),
      ),
    reasons(state),
    section("Each skill", matrix(state, labels)),
  ];
}

const table = (kind, head, rows) =>
  element("table", { class: kind }, element("thead", {}, element("tr", {}, head)), element("tbody", {}, rows));
const column = (title, attributes) => element("th", { scope: "col", ...attributes }, element("span", {}, title));
const row = (title, cells) => element("tr", {}, element("th", { scope: "row" }, title), cells);

function reach(state, labels) {
  const cells = ({ gets, through, others, isWhole }) =>
    [badge(isWhole ? "loads" : "altered", gets), through, others].map((text) => element("td", {}, text));
  const head = ["Host", "Gets", "Through", "The others"].map((title) => column(title));
  return scrolling(
    "What each host gets",
    table(
      "reach",
      head,
      state.reach.map((each) => row(labels.get(each.host), cells(each))),
    ),
  );
}

function matrix(state, labels) {
  const cell = ({ verdict, rules }) =>
    element("td", { class: verdict, title: [verdict, ...rules].join(", "), "aria-label": verdict }, MARKS[verdict]);
  const skillRow = (skill) => {
    const title = link({ skill: skill.path }, {}, distinguishingPath(state, skill) || nameOf(skill));
    const cells = state.hosts.map(({ name }) => cell(skill.hosts[name]));
    return row(title, cells);
  };
  const rows = new Map(state.skills.map((skill) => [skill, skillRow(skill)]));
  const head = [element("td"), state.hosts.map((host) => column(labels.get(host.name), { title: host.title }))];
  const grid = table("matrix", head, []);
  const noMatch = note("No skill matches.");
  const search = searchField("matrix search");
  search.oninput = () => {
    const matches = matchingSkills(state, search.value);
    grid.tBodies[0].replaceChildren(...matches.map((skill) => rows.get(skill)));
    noMatch.hidden = matches.length > 0;
  };
  search.oninput();
  const legend = Object.entries(MARKS).map(([verdict, mark]) => badge(verdict, `${mark} ${verdict}`));
  return [element("p", { class: "chips" }, search, legend), scrolling("Each skill on each host", grid), noMatch];
}

/** Grouped by rule and hosts. Each location keeps its own message and fix. */
function reasons({ skills, catalogs }) {
  const all = [
    ...catalogs.flatMap(({ path, reasons }) => reasons.map((reason) => ({ ...reason, where: `${path}/ as a whole` }))),
    ...skills.flatMap(({ path, reasons }) =>
      reasons.map((reason) => ({ ...reason, where: link({ skill: path }, {}, path) })),
    ),
  ];
  const groups = [...Map.groupBy(all, ({ rule, hosts }) => JSON.stringify([rule, hosts]))];
  const item = ([key, places]) => {
    const { rule, hosts } = places[0];
    const summary = [badge(worst(hosts), rule), ` in ${plural(places.length, "place")}: ${consequences(hosts)}`];
    const each = ({ where, message, help }) => [where, `: ${message}`, element("div", { class: "note" }, help)];
    return folding(key, places.length <= MAX_PLACES_UNFOLDED, summary, list("places", places.map(each)));
  };
  return groups.length > 0 && section("Reasons", groups.sort((a, b) => b[1].length - a[1].length).map(item));
}
