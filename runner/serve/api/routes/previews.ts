import { attempt } from "../../../../worker/protocol/failure.ts";
import { Refusal } from "../errors.ts";
import { type HttpContext, route, SESSION } from "../route.ts";
import { encodeName, sendFile } from "../untrusted.ts";
import { entryAt, oneFile, readFile, workspaceOf } from "./files.ts";

function hostOf(http: HttpContext): string {
  return http.env.incoming.headers.host?.toLowerCase() ?? "";
}

/** Loopback's other name, where the caller used one of the two. Cookies go by name, not by port. */
export function previewHostOf(http: HttpContext): string | undefined {
  const { localAddress = "", localPort } = http.env.incoming.socket;
  const [numbered, named] = [`127.0.0.1:${localPort}`, `localhost:${localPort}`];
  if (!localAddress.endsWith("127.0.0.1")) return undefined;
  if (hostOf(http) === numbered) return named;
  return hostOf(http) === named ? numbered : undefined;
}

export const previewRoutes = [
  route("openPreview", `GET ${SESSION}/files/preview-redirect`, {
    summary: "Redirect to a preview of a file, which needs no login",
    query: oneFile,
    status: 302,
    async handle({ engine, previews, params, query, http }) {
      const { path } = await entryAt(engine, workspaceOf(params), query.path);
      const other = previewHostOf(http);
      const token = previews.make(params.sessionId, other ?? hostOf(http));
      const names = path.split("/").map(encodeName).join("/");
      return http.redirect(`${other ? `http://${other}` : ""}/preview/${token}/${names}`);
    },
  }),

  route("getPreview", "GET /preview/:token/:path{.+}", {
    summary: "A file of the workspace, by a preview's token",
    isOpen: true,
    reply: "*/*",
    async handle({ engine, previews, params: { token, path }, http }) {
      const sessionId = previews.read(token, hostOf(http));
      const file =
        sessionId === undefined
          ? undefined
          : await attempt(() => readFile(engine, workspaceOf({ sessionId }), path));
      // Whoever asks is unknown, and is not told what exists.
      if (!file?.ok)
        throw new Refusal(404, "not_found", "There is no such preview, or it expired.");
      http.header("Referrer-Policy", "no-referrer");
      // The sandbox makes a page's own modules and data another origin's.
      http.header("Access-Control-Allow-Origin", "*");
      // Even on the other name: the app may once have run there, and left its keys in storage.
      return sendFile(http, file.value, "preview");
    },
  }),
];
