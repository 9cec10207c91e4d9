// Joins the cards: which model is open, and what follows when that changes.

import { classifyWith } from "./classify.js";
import { fits } from "./fit.js";
import { listModels, markOpen, models } from "./models.js";
import { closeReport, goToReport, showReport } from "./report.js";

function open(model) {
  const isRefit = document.getElementById("classify").contains(document.activeElement);
  showReport(model);
  classifyWith(model);
  markOpen(model.id);
  if (!isRefit) goToReport();
}

fits.addEventListener("fitted", ({ detail }) => {
  open(detail);
  listModels();
});
models.addEventListener("opened", ({ detail }) => open(detail));
models.addEventListener("closed", () => {
  closeReport();
  classifyWith(null);
});
listModels();
