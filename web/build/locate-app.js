// Inlined in the page, since on a deep link no file can be named until the app's folder is known.
// A static host answers `/floe/chat/42` with the page as built, whose relative links then miss.

/**
 * The nearest folder above this page that holds the entry script.
 * @param {string} entry
 * @returns {Promise<URL | undefined>}
 */
async function findFolder(entry) {
  const names = location.pathname.split("/");
  for (; names.length > 0; names.pop()) {
    const folder = new URL(`${location.origin}${names.join("/")}/`);
    const response = await fetch(new URL(entry, folder), { method: "HEAD" }).catch(() => undefined);
    // A host that rewrites every path to the page answers 200 too, but with HTML.
    if (response?.ok && response.headers.get("Content-Type")?.includes("script")) return folder;
  }
  return undefined;
}

/**
 * Requests the page's scripts, styles and icons again, from the right folder.
 * @param {URL} folder
 * @returns {void}
 */
function relink(folder) {
  for (const tag of document.querySelectorAll("script[src], link[href]")) {
    // A cloned script counts as already run, so each tag is made anew.
    const copy = document.createElement(tag.localName);
    for (const { name, value } of tag.attributes) {
      const isLink = name === "src" || name === "href";
      copy.setAttribute(name, isLink ? new URL(value, folder).href : value);
    }
    // The catalogue has to run before the app.
    if (copy instanceof HTMLScriptElement) copy.async = false;
    tag.replaceWith(copy);
  }
}

/** The catalogue and the app miss together, and one search serves both. */
let searched = false;

/**
 * @param {Event} event
 * @returns {Promise<void>}
 */
async function recover({ target }) {
  if (!(target instanceof HTMLScriptElement) || target.type !== "module") return;
  const entry = target.getAttribute("src") ?? "";
  const isRelative = entry.startsWith(".");
  if (isRelative && searched) return;
  searched = true;
  const folder = isRelative ? await findFolder(entry) : undefined;
  if (folder) relink(folder);
  else sayNotLoaded();
}

/** @returns {void} */
function sayNotLoaded() {
  const words = document
    .querySelector("template")
    ?.content.querySelector(`[lang=${document.documentElement.lang}]`);
  if (words) document.body.replaceChildren(words);
}

addEventListener("error", (event) => void recover(event), { capture: true });
