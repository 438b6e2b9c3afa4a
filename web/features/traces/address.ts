import { useQuery } from "../../ui/address-query.ts";

export function traceHref(sessionId: string, query?: Record<string, string>): string {
  const search = query ? `?${new URLSearchParams(query).toString()}` : "";
  return `/traces/${encodeURIComponent(sessionId)}${search}`;
}

/** What is open in a sheet. `of` names its session, where that is not the page's own. */
type Inspected = "request" | "record" | "result" | "of";

export function useInspector(): ReturnType<typeof useQuery<Inspected>> {
  const query = useQuery<Inspected>();
  const nothing = { request: undefined, record: undefined, result: undefined, of: undefined };
  return { ...query, set: (change) => query.set({ ...nothing, ...change }) };
}
