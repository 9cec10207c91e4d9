// What one card of the page is waiting for: its progress, a way to stop it, and its refusal.

import { Refusal } from "./api.js";
import { fromTemplate } from "./dom.js";
import { clearRefusal, showRefusal } from "./refusals.js";

export class Activity {
  #card;
  #box;
  #running = null;

  constructor(card) {
    this.#card = card;
    card.querySelector(".activity").append(fromTemplate("activity"));
    this.#box = card.querySelector(".progress");
    this.#box.querySelector("button").addEventListener("click", () => this.stop());
  }

  /** Resolves to what `work` gives, or to undefined if it was refused, stopped or overtaken by a later run. */
  async run(doing, work) {
    this.stop();
    const { signal } = (this.#running = new AbortController());
    const onUpload = (share) => (share < 1 ? this.#show("Uploading", share) : this.#show(doing));
    this.#show(doing);
    try {
      const result = await work({ signal, onUpload });
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (signal.aborted) return undefined;
      if (!(error instanceof Refusal)) throw error;
      showRefusal(this.#card, error);
      return undefined;
    } finally {
      if (!signal.aborted) this.#box.hidden = true;
    }
  }

  stop() {
    this.#running?.abort();
    this.#box.hidden = true;
    clearRefusal(this.#card);
  }

  #show(doing, share) {
    const [bar, status] = this.#box.children;
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
    if (status.textContent !== `${doing}…`) status.textContent = `${doing}…`;
    this.#box.hidden = false;
  }
}
