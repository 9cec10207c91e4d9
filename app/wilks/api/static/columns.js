// The base sample's first rows, with the role found for each column and a control to change it.

import { element } from "./dom.js";
import { counted } from "./words.js";

const CHOICES = {
  "": "As found",
  predictors: "Predictor",
  categorical: "Categories",
  id_column: "Row id",
  frequency: "Frequency",
  exclude: "Leave out",
};
const SINGLE = ["id_column", "frequency"];
const SET_ASIDE = ["identifier", "empty", "unnamed"];

const box = document.getElementById("preview");
const table = box.querySelector("table");
const target = document.getElementById("target");
/** By column: its control, its badge, and whether the service would leave it out unasked. */
let columns = new Map();

table.addEventListener("change", ({ target: changed }) => {
  for (const { control } of SINGLE.includes(changed.value) ? columns.values() : []) {
    if (control !== changed && control.value === changed.value) control.value = "";
  }
});

export function forgetColumns() {
  columns = new Map();
  target.replaceChildren();
  box.hidden = true;
}

/** The columns that a fit may use as predictors. */
export function candidates() {
  const used = ({ control, setAside }) =>
    control.value ? ["predictors", "categorical"].includes(control.value) : !setAside;
  return [...columns].filter(([name, column]) => name !== target.value && used(column)).map(([name]) => name);
}

/** The target and the chosen roles, as options. */
export function columnOptions() {
  const options = target.value ? { target: target.value } : {};
  for (const [name, { control }] of columns) {
    if (control.value && name !== target.value) (options[control.value] ??= []).push(name);
  }
  // `predictors` means these and no others, so it has to name the ones found too.
  if (options.predictors) options.predictors = candidates();
  return options;
}

export function leaveOut(names) {
  for (const name of names) {
    if (columns.has(name)) columns.get(name).control.value = "exclude";
  }
}

/** Shows the preview that the service gave for these options. */
export function showColumns(preview, options) {
  const names = preview.columns.map(({ name }) => name);
  if (JSON.stringify(names) !== JSON.stringify([...columns.keys()])) buildHead(names);
  const notes = [];
  for (const { name, role, detail, missing } of preview.columns) {
    const column = columns.get(name);
    column.badge.textContent = missing ? `${role}, ${missing.toLocaleString("en")} missing` : role;
    column.badge.dataset.role = role;
    column.control.disabled = name === target.value;
    if (!options.predictors && !options.exclude?.includes(name)) {
      column.setAside = SET_ASIDE.includes(role) && !options.id_column?.includes(name);
    }
    if (detail && !column.control.value) notes.push(element("li", {}, element("b", {}, name), `: ${detail}`));
  }
  table.tBodies[0].replaceChildren(
    ...preview.rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell ?? "")))),
  );
  document.getElementById("column-notes").replaceChildren(...notes);
  document.getElementById("read-as").textContent =
    `Read as ${preview.read_as.format.toUpperCase()}, with ${counted(names.length, "column")}. ` +
    `The roles come from the first ${counted(preview.rows_examined, "row")}.`;
  box.hidden = false;
}

function buildHead(names) {
  columns = new Map(names.map((name) => [name, columns.get(name) ?? newColumn(name)]));
  const cells = [...columns].map(([name, { badge, control }]) =>
    element("th", { scope: "col" }, element("span", { className: "name", title: name }, name), badge, control),
  );
  table.replaceChildren(element("thead", {}, element("tr", {}, ...cells)), element("tbody"));
  const chosen = target.value;
  target.replaceChildren(
    new Option("Choose a column", ""),
    ...names.map((name) => new Option(name, name, false, name === chosen)),
  );
}

function newColumn(name) {
  const choices = Object.entries(CHOICES).map(([value, text]) => new Option(text, value));
  const control = element("select", { ariaLabel: `Role of ${name}` }, ...choices);
  control.dataset.column = name;
  return { control, badge: element("span", { className: "badge" }), setAside: false };
}
