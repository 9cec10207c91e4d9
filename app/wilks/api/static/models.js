// The list of stored models.

import { Activity } from "./activity.js";
import { json, request } from "./api.js";
import { element } from "./dom.js";
import { counted, ruleName } from "./words.js";

const FIRST_PAGE = "/v1/models?limit=20";
const card = document.getElementById("models");
const list = card.querySelector("ul");
const older = document.getElementById("older");
const activity = new Activity(card);
let openId = null;

/** Fires "opened" with a model as its detail, and "closed" when the open model is deleted. */
export const models = new EventTarget();

export function listModels(path = FIRST_PAGE) {
  return activity.run("Loading", async (job) => {
    const page = await request("GET", path, job).then(json);
    if (path === FIRST_PAGE) list.replaceChildren();
    list.append(...page.items.map(entry));
    older.hidden = !page.next;
    older.onclick = () => listModels(page.next);
    markOpen(openId);
  });
}

export function markOpen(id) {
  openId = id;
  for (const item of list.children) item.ariaCurrent = item.dataset.id === id;
  document.getElementById("no-models").hidden = list.children.length > 0 || !older.hidden;
}

function entry(brief) {
  const when = new Date(brief.created_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const facts = [
    counted(brief.group_count, "group"),
    counted(brief.predictor_count, "predictor"),
    counted(brief.rows_used, "row"),
    ruleName(brief.method),
    ...(brief.accuracy === null ? [] : [`${(100 * brief.accuracy).toFixed(1)}% right`]),
  ];
  const name = `${brief.target}, ${when}`;
  const button = (text, onclick) => element("button", { type: "button", ariaLabel: `${text} ${name}`, onclick }, text);
  const item = element(
    "li",
    {},
    element(
      "div",
      {},
      element("strong", {}, brief.target),
      element("span", { className: "hint" }, facts.join(" · ")),
      element("span", { className: "hint" }, `${when} · `, element("code", {}, brief.id)),
    ),
    button("Open", () => open(brief.id)),
    button("Delete", () => confirm(`Delete the model of ${name}, and its aliases?`) && remove(brief.id, item)),
  );
  item.dataset.id = brief.id;
  return item;
}

async function open(id) {
  const model = await activity.run("Opening", (job) => request("GET", `/v1/models/${id}`, job).then(json));
  if (model) models.dispatchEvent(new CustomEvent("opened", { detail: model }));
}

function remove(id, item) {
  activity.run("Deleting", async (job) => {
    await request("DELETE", `/v1/models/${id}`, job).catch((error) => {
      if (error.code !== "model_not_found") throw error;
    });
    item.remove();
    card.querySelector("h2").focus();
    if (id === openId) models.dispatchEvent(new Event("closed"));
    markOpen(openId);
  });
}
