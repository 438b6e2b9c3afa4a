import url from "@mermaid-js/tiny/dist/mermaid.tiny.js?url";

const CACHE = "floe-mermaid-v1";

/** Mermaid's code. It is too large for every first visit, so it is stored when first wanted. */
export async function loadMermaid(): Promise<string | undefined> {
  const cache = await caches.open(CACHE).catch(() => undefined);
  const stored = await cache?.match(url);
  if (stored) return stored.text();

  const response = await fetch(url).catch(() => undefined);
  // A host may answer a missing file with the app's page.
  if (!response?.ok || response.headers.get("Content-Type")?.includes("html")) return undefined;
  const code = await response.text().catch(() => undefined);
  // With storage full, diagrams are still drawn.
  if (code && cache) await replaceStored(cache, code).catch(() => undefined);
  return code;
}

async function replaceStored(cache: Cache, code: string): Promise<void> {
  for (const older of await cache.keys()) await cache.delete(older);
  await cache.put(url, new Response(code));
}
