// The API key: asking for it, and keeping it while the tab is open.

const ITEM = "wilks-key";
const dialog = document.getElementById("key");
const input = dialog.querySelector("input");
const forget = document.getElementById("forget-key");
let asking = null;

export function currentKey() {
  return sessionStorage.getItem(ITEM);
}

/** Resolves to whether a key was given. Requests that are refused together share one dialog. */
export function askForKey() {
  asking ??= new Promise((resolve) => {
    dialog.querySelector(".refusal").hidden = currentKey() === null;
    sessionStorage.removeItem(ITEM);
    dialog.returnValue = "";
    dialog.onclose = () => {
      const given = dialog.returnValue === "use";
      if (given) sessionStorage.setItem(ITEM, input.value.trim());
      forget.hidden = !given;
      input.value = "";
      asking = null;
      resolve(given);
    };
    dialog.showModal();
  });
  return asking;
}

forget.hidden = currentKey() === null;
forget.addEventListener("click", () => {
  sessionStorage.removeItem(ITEM);
  location.reload();
});
