// Runs one MCP request and shows its JSON.

import { address, code, element, link, note, notice, number, section } from "./dom.js";
import { exchange } from "./mcp.js";
import { forget, textField } from "./memory.js";

const PARAMETERS = {
  "skills/list": "cursor",
  "skills/get": "uri",
  "resources/list": "cursor",
  "resources/read": "uri",
  "resources/directory/read": "uri",
  "server/discover": null,
};
const MAX_SHOWN_CHARACTERS = 500_000;

export async function requestsView(state, place) {
  const method = Object.hasOwn(PARAMETERS, place.method) ? place.method : "skills/list";
  const parameter = PARAMETERS[method];
  const [first = ""] = Object.values(state.served);
  const example = method.includes("directory") ? first.slice(0, first.lastIndexOf("/")) : first;
  // An empty value is missing from the URL, so the example is only for a form that has not been run yet.
  const value = place.value ?? (parameter === "uri" && !place.run ? example : "");
  const go = (to) => (location.hash = address({ view: "requests", ...to }));

  const options = Object.keys(PARAMETERS).map((name) => element("option", { selected: name === method && "" }, name));
  const select = element("select", { "data-focus": "method", onchange: () => go({ method: select.value }) }, options);
  const draft = `draft ${method}`;
  const input = textField(draft, value, { list: "uris" });
  const run = () => {
    forget(draft);
    go({ method, value: input.value, run: Date.now() });
  };
  input.onkeydown = (event) => void (event.key === "Enter" && run());
  const uris = parameter === "uri" ? Object.values(state.served) : [];
  const controls = element(
    "div",
    { class: "controls" },
    element("label", {}, "Method", select),
    parameter && element("label", { class: "wide" }, parameter, input),
    element(
      "datalist",
      { id: "uris" },
      uris.map((uri) => element("option", {}, uri)),
    ),
    element("button", { "data-focus": "run", onclick: run }, "Run"),
  );
  const params = parameter && (value || parameter === "uri") ? { [parameter]: value } : {};
  const heading = element("h2", {}, "One request, as it goes over the wire");
  return element("div", {}, heading, controls, await outcome(method, params));
}

async function outcome(method, params) {
  try {
    const { request, reply } = await exchange(method, params);
    const cursor = PARAMETERS[method] === "cursor" && reply.result?.nextCursor;
    const nextPage = cursor && element("p", {}, link({ view: "requests", method, value: cursor }, {}, "Next page"));
    return [
      reply.error && notice("warning", reply.error.message),
      element("div", { class: "exchange" }, section("Request", json(request)), section("Reply", nextPage, json(reply))),
    ];
  } catch (error) {
    return notice("error", `The request failed. ${error.message}`);
  }
}

function json(message) {
  const text = JSON.stringify(message, null, 2);
  if (text.length <= MAX_SHOWN_CHARACTERS) return code(text);
  return [
    note(`Only the first ${number(MAX_SHOWN_CHARACTERS)} of ${number(text.length)} characters are shown.`),
    code(text.slice(0, MAX_SHOWN_CHARACTERS)),
  ];
}
