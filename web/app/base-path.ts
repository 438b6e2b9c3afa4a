// Held in a variable, or the bundler would take `new URL("..", …)` for an asset to include.
const scriptUrl = import.meta.url;

/**
 * The folder that the app is served from, with a slash at each end: `/` or `/team/floe/`.
 * Built scripts sit in its `assets/` folder, so one build works wherever it is put.
 */
export const basePath: string = import.meta.env.PROD ? new URL("..", scriptUrl).pathname : "/";

/** The router escapes its base once more, so a folder such as `my%20floe` would match nothing. */
export function asRouterSeesIt(pathname: string): string {
  const folder = pathname.slice(0, basePath.length);
  return folder.replaceAll("%", "%25") + pathname.slice(folder.length);
}

/** Squares the address that the page was opened at with the router's. Call it before routing. */
export function settleAddress(): void {
  // The browser reads these links late, against whichever route is showing by then.
  for (const link of document.querySelectorAll<HTMLLinkElement>(
    "link[rel$=icon], link[rel=manifest]",
  )) {
    link.setAttribute("href", link.href);
  }
  const { origin, pathname, search, hash } = location;
  const isHome = `${pathname}/` === basePath || pathname === `${basePath}index.html`;
  const settled = isHome ? basePath : pathname.split("/").map(decodable).join("/");
  if (settled !== pathname)
    history.replaceState(history.state, "", origin + settled + search + hash);
}

/** The router's links and the pages decode the path, which throws on a stray `%`. */
function decodable(segment: string): string {
  try {
    decodeURIComponent(segment);
    return segment;
  } catch {
    return segment.replaceAll("%", "%25");
  }
}
