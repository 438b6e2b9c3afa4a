import { fileURLToPath } from "node:url";
import solid from "vite-plugin-solid";
import { defineConfig, type UserConfig } from "vite";
import manifest from "./package.json" with { type: "json" };
import { installable } from "./web/build/installable.ts";
import { mathsFonts } from "./web/build/maths-fonts.ts";
import { precompress } from "./web/build/precompress.ts";
import { staticPage } from "./web/build/static-page.ts";
import { sandbox } from "./web/sandbox/vite-plugin.ts";

function fromRoot(path: string): string {
  return fileURLToPath(new URL(path, import.meta.url));
}

const site: UserConfig = {
  root: fromRoot("web"),
  publicDir: fromRoot("public"),
  cacheDir: fromRoot(".cache/vite"),
  // Relative links let one build run at a host's root or under any sub-path.
  base: "./",
  plugins: [solid(), sandbox(), mathsFonts(), staticPage(), installable(), precompress()],
  worker: { format: "es", rolldownOptions: { checks: { bundlerTimings: false } } },
  server: { host: "127.0.0.1" },
  // The scan does not follow workers, and a package found late reloads the page mid-task.
  optimizeDeps: { entries: ["index.html", "../worker/main.ts"] },
  build: {
    outDir: fromRoot("dist"),
    emptyOutDir: true,
    target: "es2023",
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
};

/** It is installed for the SDK's types. Loading its many small files would slow each command's start. */
const BUNDLED_FOR_SPEED = "zod";
const INSTALLED = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });

const node: UserConfig = {
  publicDir: false,
  define: { FLOE_BUILD_DATE: JSON.stringify(new Date().toISOString().slice(0, 10)) },
  // An installed Floe has no other packages, so any that it uses are bundled.
  ssr: { noExternal: true, external: INSTALLED.filter((name) => name !== BUNDLED_FOR_SPEED) },
  build: {
    ssr: true,
    outDir: fromRoot("dist-node"),
    target: "node20",
    rolldownOptions: {
      checks: { bundlerTimings: false },
      input: {
        index: fromRoot("runner/index.ts"),
        floe: fromRoot("runner/cli/main.ts"),
        serve: fromRoot("runner/serve/main.ts"),
      },
      // Beside the entries, so that `import.meta.url` leads to the same folder from any module.
      output: { chunkFileNames: "[name]-[hash].js" },
    },
  },
};

export default defineConfig(({ mode }) => (mode === "node" ? node : site));
