// A classification: its first rows as a table, and the whole as a download.

import { firstRows } from "./csv.js";
import { element, offerDownload } from "./dom.js";
import { counted, size } from "./words.js";

const MOST_ROWS = 100;
const box = document.getElementById("classes");

export function hideClasses() {
  box.hidden = true;
}

export async function showClasses(csv, fileName, signal) {
  const { header, rows, more } = await firstRows(csv, MOST_ROWS);
  signal.throwIfAborted();
  // The columns are the id if there is one, the label, the figures and the problem.
  const label = header.lastIndexOf("label");
  const last = header.length - 1;
  const kind = (j) => (j < label ? "id" : j === label ? "label" : j < last ? "figure" : "problem");
  const shown = (text, j) => (kind(j) === "figure" && text ? Number(text).toFixed(4) : text);
  const line = (cells) => element("tr", {}, ...cells);
  const head = header.map((name, j) => element("th", { scope: "col", className: kind(j) }, name));
  const body = rows.map((row) => line(row.map((text, j) => element("td", { className: kind(j) }, shown(text, j)))));
  box.querySelector("table").replaceChildren(element("thead", {}, line(head)), element("tbody", {}, ...body));

  const unclassified = rows.filter((row) => !row[label]).length;
  const count = counted(rows.length, "row") + (unclassified ? `, ${unclassified} without a class` : "");
  box.hidden = false;
  box.querySelector("p").textContent = more
    ? `The first ${count}. The download has them all (${size(csv.size)}).`
    : `${count}.`;
  offerDownload(box.querySelector("a"), csv, `${fileName.replace(/\.[^.]*$/, "")}-classes.csv`);
}
