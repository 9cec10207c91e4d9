// Controls as the API's options. A control's name is its option's, and an empty one leaves the default.

export function optionsIn(part) {
  const options = {};
  for (const control of part.querySelectorAll("[name]:enabled")) {
    if (control.type === "checkbox" ? !control.checked : !control.value) continue;
    const isList = "list" in control.dataset;
    options[control.name] = isList ? control.value.split(";").map((word) => word.trim()) : control.value;
  }
  return options;
}
