import { createHash } from "node:crypto";
import { copyFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { minify, type Plugin } from "vite";
import { pagePolicy } from "../../worker/protocol/hosting.ts";
import { catalogueLinks, catalogues } from "./catalogues.ts";

const CHARSET_TAG = /<meta charset[^>]*>/;
const INLINED = ["choose-language.js", "locate-app.js"];

/** Makes the app's page stand on its own on a host that can set no header and no rewrite. */
export function staticPage(): Plugin[] {
  return [catalogues(), page()];
}

function page(): Plugin {
  return {
    name: "floe:static-page",
    transformIndexHtml: {
      order: "post",
      async handler(html, { path, bundle }) {
        if (path !== "/index.html") return html;
        const script = await inlineScript();
        const links = catalogueLinks(bundle);
        // The development server's own scripts would break the policy.
        const policy = bundle ? policyTag(script) : "";
        return html.replace(
          CHARSET_TAG,
          (tag) => `${tag}${policy}${links}<script>${script}</script>`,
        );
      },
    },
    // GitHub Pages and its like answer a deep link with 404.html.
    async writeBundle({ dir = "" }) {
      await copyFile(join(dir, "index.html"), join(dir, "404.html"));
    },
  };
}

async function inlineScript(): Promise<string> {
  const sources = await Promise.all(
    INLINED.map((name) => readFile(new URL(name, import.meta.url), "utf8")),
  );
  const { code } = await minify("inline.js", `(() => {${sources.join("\n")}})();`);
  return code;
}

function policyTag(script: string): string {
  const hash = `sha256-${createHash("sha256").update(script).digest("base64")}`;
  return `<meta http-equiv="Content-Security-Policy" content="${pagePolicy(hash)}" />`;
}
