// Keeps the page in step with its address and with the server.

import { costView } from "./cost.js";
import { element, link, plural } from "./dom.js";
import { hostsView } from "./hosts.js";
import { requestsView } from "./requests.js";
import { skillsView } from "./skills.js";

const VIEWS = {
  skills: ["Skills", skillsView],
  requests: ["Requests", requestsView],
  hosts: ["Hosts", hostsView],
  cost: ["Context cost", costView],
};
const POLL_MILLISECONDS = 400;
const status = document.getElementById("status");
let state;
let latestRender = 0;

async function render() {
  if (!state) return;
  const thisRender = ++latestRender;
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const current = Object.hasOwn(VIEWS, place.view) ? place.view : "skills";
  let view;
  try {
    view = await VIEWS[current][1](state, place);
  } catch (error) {
    view = element("p", { class: "note" }, `This cannot be shown: ${error.message}`);
  }
  if (thisRender !== latestRender) return;
  const tabs = Object.entries(VIEWS).map(([name, [title]]) =>
    link({ view: name }, { "aria-current": name === current && "page" }, title),
  );
  keepingPlace(() => {
    document.getElementById("views").replaceChildren(...tabs);
    document.getElementById("view").replaceChildren(view);
  });
}

/** A redraw must not take the keyboard's focus or the list's scroll position away. */
function keepingPlace(redraw) {
  const focused = document.activeElement?.dataset.focus;
  const scrolled = document.querySelector("[data-scroll]")?.scrollTop;
  redraw();
  document.querySelector("[data-scroll]")?.scrollTo(0, scrolled ?? 0);
  [...document.querySelectorAll("[data-focus]")]
    .find((node) => node.dataset.focus === focused)
    ?.focus({ preventScroll: true });
}

function say(text, kind) {
  if (status.textContent !== text) status.textContent = text;
  status.className = kind;
}

async function poll() {
  try {
    const response = await fetch(`api/state?since=${state?.revision}`);
    if (response.status !== 204) {
      state = await response.json();
      render();
    }
    say(`Serving ${plural(Object.keys(state.served).length, "skill")} for ${state.targets.join(", ")}`, "live");
  } catch {
    say("The preview has stopped. Waiting for it…", "lost");
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

addEventListener("hashchange", render);
poll();
