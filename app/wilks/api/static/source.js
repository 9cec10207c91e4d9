// A card's file, dropped or chosen, and the options for reading it.

import { fromTemplate } from "./dom.js";
import { optionsIn } from "./options.js";
import { size } from "./words.js";

// A file dropped beside a card would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

export class Source {
  file = null;
  #reading;

  /** Calls `onChange` with true for a new file, and with false for another way to read the same one. */
  constructor(card, onChange) {
    const zone = card.querySelector(".drop");
    const input = zone.querySelector("input");
    this.#reading = card.querySelector(".reading");
    this.#reading.append(fromTemplate("reading"));
    this.#reading.addEventListener("change", () => onChange(false));

    const take = (file) => {
      if (!file) return;
      this.file = file;
      input.value = ""; // So that choosing the same file again, once it is mended, is a change.
      zone.querySelector("strong").textContent = `${file.name} (${size(file.size)})`;
      zone.classList.add("filled");
      this.#reading.querySelector(".fields").replaceWith(fromTemplate("reading"));
      this.#reading.hidden = false;
      onChange(true);
    };
    input.addEventListener("change", () => take(input.files[0]));
    card.addEventListener("dragover", () => zone.classList.add("over"));
    card.addEventListener("dragleave", () => zone.classList.remove("over"));
    card.addEventListener("drop", (event) => {
      zone.classList.remove("over");
      take(event.dataTransfer.files[0]);
    });
  }

  get options() {
    return optionsIn(this.#reading);
  }
}
