// What the skills take of a model's context.

import { element, lastPart, link, number, plural, section } from "./dom.js";

function bar(kind, share) {
  const node = element("span", { class: `bar ${kind}` });
  node.style.width = `${Math.min(share, 1) * 100}%`;
  return node;
}

const row = (label, bars, figure) =>
  element(
    "div",
    { class: "cost" },
    label,
    element("span", { class: "track" }, bars),
    element("span", { class: "note" }, figure),
  );

export function costView(state) {
  const total = ({ cost }) => cost.listing_tokens + cost.body_tokens;
  const skills = [...state.skills].sort((a, b) => total(b) - total(a));
  const skillRow = ({ path, cost }) =>
    row(
      link({ skill: path }, { title: path }, lastPart(path)),
      [bar("listing", cost.listing_tokens / total(skills[0])), bar("body", cost.body_tokens / total(skills[0]))],
      `${number(cost.listing_tokens)} + ${number(cost.body_tokens)}`,
    );
  const budgets = (catalog) =>
    section(
      `The listing of ${catalog.path}: ${plural(catalog.listing_tokens, "token")}`,
      state.hosts
        .filter((host) => host.listing_budget)
        .map((host) => {
          const share = catalog.listing_characters / host.listing_budget;
          return row(
            element("span", {}, host.name),
            bar(share > 1 ? "over" : "listing", share),
            `${Math.round(share * 100)}% of its budget`,
          );
        }),
    );
  const key = (kind, text) => element("span", {}, element("span", { class: `swatch ${kind}` }), text);
  return element(
    "div",
    {},
    element("h2", {}, "Context cost, in estimated tokens"),
    element(
      "p",
      { class: "chips" },
      key("listing", "Listing: in every conversation"),
      key("body", "Body: when the skill is used"),
    ),
    section("Skills", skills.map(skillRow)),
    state.catalogs.map(budgets),
  );
}
