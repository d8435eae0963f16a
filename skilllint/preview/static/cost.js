// What the skills take of a model's context.

import { distinguishingPath } from "./catalog.js";
import { element, link, number, section } from "./dom.js";
import { nameOf } from "./search.js";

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

const key = (kind, text) => element("span", {}, element("span", { class: `swatch ${kind}` }), text);
const total = ({ cost }) => cost.listing_tokens + cost.body_tokens;

function listing({ host, characters, budget, built_in: builtIn, summary }) {
  const share = budget ? characters / Math.max(budget - builtIn, 1) : 0;
  return row(element("span", {}, host), bar(share > 1 ? "over" : "listing", share), summary);
}

export function costView(state) {
  const skills = state.skills.toSorted((a, b) => total(b) - total(a));
  const skillRow = (skill) => {
    const { listing_tokens: listed, body_tokens: body } = skill.cost;
    return row(
      link({ skill: skill.path }, { title: distinguishingPath(state, skill) }, nameOf(skill)),
      [bar("listing", listed / total(skills[0])), bar("body", body / total(skills[0]))],
      `${number(listed)} + ${number(body)}`,
    );
  };
  const keys = [key("listing", "Listing: in every conversation"), key("body", "Body: when the skill is used")];
  return [
    element("h2", {}, "Context cost"),
    section("Each host's listing of all that it gets, against its budget", state.listings.map(listing)),
    section("Each skill, in estimated tokens", element("p", { class: "chips" }, keys), skills.map(skillRow)),
  ];
}
