// Showing a refusal beside the control that settles it.

import { element } from "./dom.js";

const COLUMN_OPTIONS = ["predictors", "exclude", "categorical", "id_column", "frequency"];

export function clearRefusal(card) {
  document.getElementById(`${card.id}-refusal`)?.remove();
  for (const control of card.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  }
}

export function showRefusal(card, refusal) {
  clearRefusal(card);
  const note = element("p", { id: `${card.id}-refusal`, className: "refusal", role: "alert" }, refusal.detail);
  const control = controlFor(card, refusal);
  if (!control) {
    card.querySelector(".activity").append(note);
    note.scrollIntoView({ block: "nearest" });
    return;
  }
  control.closest(".field").append(note);
  control.closest("details")?.setAttribute("open", "");
  control.setAttribute("aria-invalid", "true");
  control.setAttribute("aria-describedby", note.id);
  note.scrollIntoView({ block: "nearest" });
  control.focus();
}

/** The option's own control, else the column's, else the file's where the fault is in the file. */
function controlFor(card, { option, column, line, code }) {
  const shown = [...card.querySelectorAll("input:enabled, select:enabled")].filter((control) => !control.closest("[hidden]"));
  const aboutFile = column || line || COLUMN_OPTIONS.includes(option) || code === "malformed_table";
  return (
    shown.find((control) => control.name === option) ??
    shown.find((control) => column && control.dataset.column === column) ??
    shown.find((control) => aboutFile && control.type === "file")
  );
}
