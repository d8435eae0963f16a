// Runs one MCP request and shows its JSON.

import { address, code, element, section } from "./dom.js";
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

export async function requestsView(state, place) {
  const method = Object.hasOwn(PARAMETERS, place.method) ? place.method : "skills/list";
  const parameter = PARAMETERS[method];
  const [first = ""] = Object.values(state.served);
  const example = method.includes("directory") ? first.slice(0, first.lastIndexOf("/")) : first;
  const value = place.value ?? (parameter === "uri" ? example : "");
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
  const { request, reply } = await exchange(
    method,
    parameter && (value || parameter === "uri") ? { [parameter]: value } : {},
  );
  const json = (message) => code(JSON.stringify(message, null, 2));
  return element(
    "div",
    {},
    element("h2", {}, "One request, as it goes over the wire"),
    controls,
    element("div", { class: "exchange" }, section("Request", json(request)), section("Reply", json(reply))),
  );
}
