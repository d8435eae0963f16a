// Renders the page whenever its URL or the server's state changes.

import { costView } from "./cost.js";
import { element, link, notice, plural } from "./dom.js";
import { hostsView } from "./hosts.js";
import { fetchJson, RequestError } from "./http.js";
import { keepingPlace } from "./memory.js";
import { requestsView } from "./requests.js";
import { skillsView } from "./skills.js";

const VIEWS = {
  skills: { title: "Skills", render: skillsView },
  requests: { title: "Requests", render: requestsView },
  hosts: { title: "Hosts", render: hostsView },
  cost: { title: "Context cost", render: costView },
};
const POLL_MILLISECONDS = 400;
const POLL_TIMEOUT_MILLISECONDS = 10_000;
const status = document.getElementById("status");
const main = document.getElementById("view");
const loading = document.getElementById("loading");
let state;
let latestRender = 0;
let needsRender = false;

function setBusy(isBusy) {
  main.ariaBusy = String(isBusy);
  loading.hidden = !isBusy;
}

async function render() {
  if (!state) return;
  const thisRender = ++latestRender;
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const current = Object.hasOwn(VIEWS, place.view) ? place.view : "skills";
  setBusy(true);
  let view;
  try {
    view = await VIEWS[current].render(state, place);
  } catch (error) {
    // Without a response, try again as soon as the preview answers a poll.
    if (error instanceof RequestError && !error.status) needsRender = true;
    view = notice("error", `This cannot be shown. ${error.message} `, element("button", { onclick: render }, "Retry"));
  }
  if (thisRender !== latestRender) return;
  setBusy(false);
  const tabs = Object.entries(VIEWS).map(([name, { title }]) =>
    link({ view: name }, { "aria-current": name === current && "page" }, title),
  );
  const problem = state.problem && notice("error", `The config is not in use: ${state.problem}`);
  keepingPlace(() => {
    document.getElementById("views").replaceChildren(...tabs);
    main.replaceChildren(element("div", {}, problem, view));
  });
}

function setStatus(text, kind) {
  if (status.textContent !== text) status.textContent = text;
  status.className = kind;
}

async function poll() {
  try {
    const signal = AbortSignal.timeout(POLL_TIMEOUT_MILLISECONDS);
    const newState = await fetchJson(`api/state?since=${state?.revision}`, { signal });
    state = newState ?? state;
    setStatus(`Serving ${plural(Object.keys(state.served).length, "skill")} for ${state.targets.join(", ")}`, "live");
    if (newState || needsRender) {
      needsRender = false;
      render();
    }
  } catch (error) {
    needsRender = true;
    setStatus(`${error.message} Retrying…`, "lost");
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
