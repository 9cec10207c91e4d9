// Asking for a file's preview without sending all of a large one.

import { json, upload } from "./api.js";

const START_BYTES = 2_000_000;
const BY_LINE = /\.(csv|tsv|tab|txt|dat|data|jsonl|ndjson)$/i;
const LINE_FEED = 10;

export async function preview(file, options, job) {
  const ask = (part) => upload("/v1/preview", part, options, job).then(json);
  if (file.size <= START_BYTES || !BY_LINE.test(file.name)) return ask(file);
  try {
    return await ask(await firstLines(file));
  } catch (error) {
    // The cut itself may be the fault, in a quoted field or in a file that is not what its name says.
    if (job.signal.aborted || error.option) throw error;
    return ask(file);
  }
}

async function firstLines(file) {
  const bytes = new Uint8Array(await file.slice(0, START_BYTES).arrayBuffer());
  const end = bytes.lastIndexOf(LINE_FEED, -2) + 1;
  const isWide = end % 2 === 1 && bytes[end] === 0; // In UTF-16 the line feed has a second byte.
  return file.slice(0, isWide ? end + 1 : end);
}
