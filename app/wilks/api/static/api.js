// Requests to the service. They use XMLHttpRequest, since fetch cannot tell an upload's progress.

import { askForKey, currentKey } from "./key.js";

const UNREACHABLE =
  "The request did not get through. Check that the service is running, and that the file is within its " +
  "size limit. If the file has changed since you chose it, choose it again.";

/** A problem from the service: `detail`, and perhaps `code`, `option`, `column` and `line`. */
export class Refusal extends Error {
  constructor(problem) {
    super(problem.detail);
    Object.assign(this, problem);
  }
}

/** Resolves to the reply as a Blob, which the browser may keep on disk. `job` has `signal` and `onUpload`. */
export async function request(method, path, job, body = null) {
  for (;;) {
    const key = currentKey();
    const { status, response } = await send(method, path, job, body, key);
    if (status < 300) return response;
    if (status !== 401 || (key === currentKey() && !(await askForKey()))) {
      const other = { detail: `The service answered with status ${status}. Try again later.` };
      throw new Refusal(response.type === "application/problem+json" ? await json(response) : other);
    }
  }
}

/** Posts a file. The options go first, so that the service can read the table as it arrives. */
export function upload(path, file, options, job) {
  const form = new FormData();
  for (const [name, values] of Object.entries(options)) {
    for (const value of [values].flat()) form.append(name, value);
  }
  form.append("file", file);
  return request("POST", path, job, form);
}

export async function json(blob) {
  return JSON.parse(await blob.text());
}

function send(method, path, { signal, onUpload }, body, key) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const xhr = new XMLHttpRequest();
    xhr.open(method, path);
    xhr.responseType = "blob";
    if (key) xhr.setRequestHeader("Authorization", `Bearer ${key}`);
    xhr.upload.onprogress = (event) => onUpload(event.loaded / event.total);
    xhr.onload = () => resolve(xhr);
    xhr.onerror = () => reject(new Refusal({ detail: UNREACHABLE }));
    xhr.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => xhr.abort());
    xhr.send(body);
  });
}
