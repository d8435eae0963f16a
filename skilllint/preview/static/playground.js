// Keeps the page in step with its address and with the server.

import { costView } from "./cost.js";
import { element, link, notice, plural } from "./dom.js";
import { hostsView } from "./hosts.js";
import { keepingPlace } from "./memory.js";
import { requestsView } from "./requests.js";
import { skillsView } from "./skills.js";

const VIEWS = {
  skills: ["Skills", skillsView],
  requests: ["Requests", requestsView],
  hosts: ["Hosts", hostsView],
  cost: ["Context cost", costView],
};
const POLL_MILLISECONDS = 400;
const PATIENCE_MILLISECONDS = 10_000;
const REFUSALS = {
  401: "The preview refuses this browser's token. Open this page with ?token=TOKEN.",
  403: "The preview refuses this page's origin. See --allow-host.",
  421: "The preview refuses this host name. See --allow-host.",
};
const status = document.getElementById("status");
let state;
let latestRender = 0;
let isRedrawDue = false;

async function render() {
  if (!state) return;
  const thisRender = ++latestRender;
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const current = Object.hasOwn(VIEWS, place.view) ? place.view : "skills";
  let view;
  try {
    view = await VIEWS[current][1](state, place);
  } catch (error) {
    isRedrawDue = error instanceof TypeError; // as a fetch fails
    view = notice("error", `This cannot be shown: ${error.message}`);
  }
  if (thisRender !== latestRender) return;
  const tabs = Object.entries(VIEWS).map(([name, [title]]) =>
    link({ view: name }, { "aria-current": name === current && "page" }, title),
  );
  const problem = state.problem && notice("error", `The config is not in use: ${state.problem}`);
  keepingPlace(() => {
    document.getElementById("views").replaceChildren(...tabs);
    document.getElementById("view").replaceChildren(element("div", {}, problem, view));
  });
}

function say(text, kind) {
  if (status.textContent !== text) status.textContent = text;
  status.className = kind;
}

async function poll() {
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  let response;
  try {
    response = await fetch(`api/state?since=${state?.revision}`, { signal });
    if (response.status !== 204) [state, isRedrawDue] = [await response.json(), true];
    say(`Serving ${plural(Object.keys(state.served).length, "skill")} for ${state.targets.join(", ")}`, "live");
    if (isRedrawDue) {
      isRedrawDue = false;
      render();
    }
  } catch {
    isRedrawDue = true;
    say(REFUSALS[response?.status] ?? "The preview does not answer. Waiting for it…", "lost");
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

document.getElementById("skip").onclick = () =>
  (document.getElementById("content") ?? document.querySelector("main :is(a, select)"))?.focus();
addEventListener("keydown", (event) => {
  const search = document.querySelector("[type=search]");
  if (event.key !== "/" || !search || event.target.matches("input")) return;
  event.preventDefault();
  search.focus();
});
addEventListener("hashchange", render);
poll();
