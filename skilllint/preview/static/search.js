// Finds skills by their name, path and description.

import { lastPart } from "./dom.js";
import { textField } from "./memory.js";

export const nameOf = (skill) => skill.name || lastPart(skill.path);

export const searchField = (key) =>
  textField(key, "", { type: "search", "aria-label": "Search skills", placeholder: "Search  /" });

/** The skills that have every word of the query, best match first. An empty query keeps them all in order. */
export function matchingSkills(state, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return state.skills;
  const hasWords = (text) => words.every((word) => text.toLowerCase().includes(word));
  const asName = words.join("-");
  const testsByRank = [
    (skill) => nameOf(skill).toLowerCase() === asName,
    (skill) => nameOf(skill).toLowerCase().startsWith(asName),
    (skill) => hasWords(nameOf(skill)),
    (skill) => hasWords(`${nameOf(skill)} ${skill.path}`),
    (skill) => hasWords(`${nameOf(skill)} ${skill.path} ${state.descriptions[skill.path]}`),
  ];
  return [...new Set(testsByRank.flatMap((test) => state.skills.filter(test)))];
}
