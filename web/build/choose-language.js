// Inlined in the page, so that the visitor's catalogue downloads beside the scripts, not after them.

/** @returns {string | null} What was chosen in Settings. */
function storedLanguage() {
  try {
    return localStorage.getItem("floe.v1.language");
  } catch {
    return null;
  }
}

/**
 * Any variety of a language gets the one that Floe has: `en-GB` gets `en`.
 * @param {string} tag
 * @returns {HTMLLinkElement | undefined}
 */
function catalogueFor(tag) {
  const [wanted] = tag.toLowerCase().split("-");
  /** @type {NodeListOf<HTMLLinkElement>} */
  const links = document.querySelectorAll("link[rel=catalogue]");
  return [...links].find((link) => link.hreflang.split("-")[0] === wanted);
}

const catalogue = [storedLanguage() ?? "", ...navigator.languages, "en"]
  .map(catalogueFor)
  .find(Boolean);

if (catalogue) {
  document.documentElement.lang = catalogue.hreflang;
  const script = document.createElement("script");
  script.type = "module";
  script.src = catalogue.getAttribute("href") ?? "";
  // Only a script that the parser meets is sure to run before the app's, without blocking the page.
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else hands the parser one
  document.write(script.outerHTML);
}
