// The second card: a model's report, in a frame that runs no script.

import { Activity } from "./activity.js";
import { request } from "./api.js";
import { element, offerDownload } from "./dom.js";
import { counted, ruleName } from "./words.js";

const card = document.getElementById("report");
const download = card.querySelector("a");
const activity = new Activity(card);

export function closeReport() {
  activity.stop();
  card.querySelector("iframe")?.remove();
  card.hidden = download.hidden = true;
}

export function showReport({ id, links, sample, rule }) {
  closeReport();
  card.hidden = false;
  document.getElementById("model-summary").textContent =
    `${sample.target}: ${counted(sample.groups.length, "group")}, ${counted(sample.rows_used, "row")}, ` +
    `${ruleName(rule.method)}. Model ${id}`;
  activity.run("Writing the report", async (job) => {
    const report = await request("GET", links.report, job);
    const html = await report.text();
    job.signal.throwIfAborted();
    offerDownload(download, report, `report-${id}.html`);
    // A frame cannot send the key, so the page fills an empty one. The same origin lets it reach in.
    const frame = element("iframe", { title: "Report", sandbox: "allow-same-origin", src: "/static/frame.html" });
    frame.addEventListener("load", () => (frame.contentDocument.documentElement.innerHTML = html), { once: true });
    card.append(frame);
  });
}

export function goToReport() {
  card.querySelector("h2").focus({ preventScroll: true });
  card.scrollIntoView();
}
