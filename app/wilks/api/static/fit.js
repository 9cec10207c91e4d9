// The first card: from a base sample to a model.

import { Activity } from "./activity.js";
import { json, upload } from "./api.js";
import { candidates, columnOptions, forgetColumns, leaveOut, showColumns } from "./columns.js";
import { optionsIn } from "./options.js";
import { preview } from "./preview.js";
import { Source } from "./source.js";

const card = document.getElementById("base");
const settings = document.getElementById("settings");
const controls = card.elements;
const activity = new Activity(card);
const source = new Source(card, (isNew) => {
  if (isNew) {
    forgetColumns();
    settings.hidden = true;
  }
  look(true);
});
/** By model id, the file, the options and the candidate columns of each fit made on this page. */
const origins = new Map();

/** Fires "fitted", with the model as its detail. */
export const fits = new EventTarget();

/** Whether the page still has the file that a model was fitted on. */
export function canRefit(model) {
  return origins.has(model.id);
}

/** Fits as for `model`, without the columns that `lacking` picks: unselected ones too, lest they step in. */
export async function refit(model, lacking, job) {
  const { file, options, candidates } = origins.get(model.id);
  const absent = lacking([...new Set([...candidates, ...model.sample.predictors])]);
  const exclude = [...(options.exclude ?? []), ...absent];
  await fit({ file, options: { ...options, exclude }, candidates }, job);
  if (file === source.file) {
    leaveOut(absent);
    look(false);
  }
}

async function fit(origin, job) {
  const model = await upload("/v1/models", origin.file, origin.options, job).then(json);
  origins.set(model.id, origin);
  fits.dispatchEvent(new CustomEvent("fitted", { detail: model }));
}

/** A file that is read another way may have other columns, so they are found before options name them. */
function look(reread) {
  return activity.run("Reading", async (job) => {
    const show = async (chosen) => {
      const found = await preview(source.file, { ...source.options, ...chosen }, job);
      job.signal.throwIfAborted();
      showColumns(found, chosen);
      settings.hidden = false;
    };
    if (reread) await show({});
    if (!reread || Object.keys(columnOptions()).length) await show(columnOptions());
  });
}

function enableWhatApplies() {
  controls.pooling.disabled = controls.shrinkage.disabled = controls.method.value !== "regularized";
  controls.p_enter.disabled = controls.p_stay.disabled = !controls.selection.value;
}

enableWhatApplies();
card.addEventListener("change", ({ target }) => {
  enableWhatApplies();
  if (target === controls.target || "column" in target.dataset) look(false);
});
card.addEventListener("submit", (event) => {
  event.preventDefault();
  if (settings.hidden) return;
  const options = { ...source.options, ...optionsIn(settings), ...columnOptions() };
  activity.run("Fitting", (job) => fit({ file: source.file, options, candidates: candidates() }, job));
});
