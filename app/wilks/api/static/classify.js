// The third card: new rows under the open model, and a refit where they lack a predictor.

import { Activity } from "./activity.js";
import { upload } from "./api.js";
import { hideClasses, showClasses } from "./classes.js";
import { canRefit, refit } from "./fit.js";
import { preview } from "./preview.js";
import { Source } from "./source.js";
import { listed } from "./words.js";

const card = document.getElementById("classify");
const offer = document.getElementById("refit");
const activity = new Activity(card);
const source = new Source(card, classify);
let model = null;

/** Opens the card for a model, or with null closes it. A file that is there already is classified anew. */
export function classifyWith(opened) {
  model = opened;
  card.hidden = !model;
  const needed = model?.sample.predictors ?? [];
  document.getElementById("needed").textContent = needed.length ? `It needs ${listed(needed)}` : "";
  classify();
}

function classify() {
  activity.stop();
  hideClasses();
  offer.hidden = true;
  if (!model || !source.file) return;
  activity.run("Classifying", async (job) => {
    // A model without a global test has no canonical axes either.
    const options = { ...source.options, format: "csv", include: model.global_test ? ["scores"] : [] };
    try {
      await showClasses(await upload(model.links.classify, source.file, options, job), source.file.name, job.signal);
    } catch (error) {
      if (error.code === "missing_columns") await offerRefit(job);
      throw error;
    }
  });
}

async function offerRefit(job) {
  const found = await preview(source.file, source.options, job).catch(() => null);
  job.signal.throwIfAborted();
  if (!found) return;
  const loosely = (name) => name.normalize().toLowerCase().replace(/\s+/g, " ");
  const present = new Set(found.columns.map(({ name }) => loosely(name)));
  const lacking = (names) => names.filter((name) => !present.has(loosely(name)));
  const absent = lacking(model.sample.predictors);
  if (!absent.length || absent.length === model.sample.predictors.length) return;

  const [text, button] = offer.children;
  button.hidden = !canRefit(model);
  text.textContent = button.hidden
    ? `To classify this file, choose the base sample above, leave out ${listed(absent)}, and fit again.`
    : "A model fitted on the other columns can classify this file. It may be less accurate.";
  button.textContent = `Refit without ${listed(absent)}`;
  button.onclick = () => {
    card.querySelector("[type=file]").focus(); // The button is about to go.
    activity.run("Fitting", (fitting) => refit(model, lacking, fitting));
  };
  offer.hidden = false;
}

card.addEventListener("submit", (event) => event.preventDefault());
