// Making elements. Strings become text nodes, so users' text is never read as markup.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function fromTemplate(id) {
  return document.getElementById(id).content.cloneNode(true);
}

/** Makes a link save `blob`, and lets go of the one that it saved before. */
export function offerDownload(link, blob, name) {
  URL.revokeObjectURL(link.href);
  Object.assign(link, { href: URL.createObjectURL(blob), download: name, hidden: false });
}
