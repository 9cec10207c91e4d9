// The first rows of a CSV reply from the service, without reading the rest.

const START_BYTES = 1_000_000;
const CELL = /(?:"([^"]*(?:""[^"]*)*)"|([^",\n]*))([,\n])/gy;
// The apostrophe that keeps a spreadsheet from running a cell is no part of the user's text.
const GUARD = /^'(?=\s*[=+\-@＝＋－＠])/;

/** The header, at most `most` whole rows, and whether the reply has `more`. */
export async function firstRows(blob, most) {
  const text = await blob.slice(0, START_BYTES).text();
  const rows = [];
  let row = [];
  for (const [, quoted, plain, end] of text.matchAll(CELL)) {
    row.push((plain ?? quoted.replaceAll('""', '"')).replace(GUARD, ""));
    if (end === ",") continue;
    if (rows.push(row) > most + 1) break;
    row = [];
  }
  const more = rows.length > most + 1 || blob.size > START_BYTES;
  return { header: rows[0], rows: rows.slice(1, most + 1), more };
}
