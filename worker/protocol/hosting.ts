/** How the built site is served, by Floe's own server and by the service worker alike. */

/** The user may name any model endpoint, so connections are the one thing left open. */
const CONNECT = "connect-src 'self' https: http: wss: ws: blob: data:";

/**
 * A worker takes its policy from its own response, not from the page that starts it. The engine may
 * compile WebAssembly, as the link's cryptography does, but may not evaluate JavaScript. wllama
 * starts its workers from blobs, and they inherit this policy.
 */
const WORKER_POLICY = `default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; ${CONNECT}`;

export const CONTAINER_ORIGIN = "https://stackblitz.com";
/** WebContainer's hidden frame, and the previews of its servers. No script of theirs runs here. */
export const CONTAINER_FRAMES = `${CONTAINER_ORIGIN} https://*.webcontainer-api.io https://*.webcontainer.io`;

/** The app's policy. It travels in a meta tag, so it holds on a host that sets no headers. */
export function pagePolicy(scriptHash: string): string {
  return [
    "default-src 'none'",
    `script-src 'self' '${scriptHash}'`,
    // Solid compiles constant styles into attributes. They can load nothing from another host.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    CONNECT,
    "worker-src 'self'",
    `frame-src 'self' ${CONTAINER_FRAMES}`,
    "manifest-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

export function securityHeaders(contentType: string): Record<string, string> {
  return {
    // Each page carries its own policy, except for the directive that a meta tag cannot hold.
    "Content-Security-Policy": contentType.startsWith("text/html")
      ? "frame-ancestors 'self'"
      : WORKER_POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    // `require-corp` would block the no-cors probe that tells a CORS refusal from a dead endpoint.
    "Cross-Origin-Embedder-Policy": "credentialless",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
  };
}

/** The app's page as served for a route such as `chat/42`: its links climb back to the app's folder. */
export function pageForRoute(indexHtml: string, route: string): string {
  const depth = route.split("/").length - 1;
  return indexHtml.replace(/ (src|href)="\.\//g, ` $1="./${"../".repeat(depth)}`);
}
