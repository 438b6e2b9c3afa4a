import type { Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

/** The web app manifest, and web/sw.ts with the list of files to store for offline use. */
export function installable(): Plugin[] {
  return VitePWA({
    strategies: "injectManifest",
    srcDir: ".",
    filename: "sw.ts",
    // The app registers it after the first screen, so that the two do not share the network.
    injectRegister: false,
    includeManifestIcons: false,
    integration: {
      configureCustomSWViteBuild(config) {
        config.logLevel = "warn";
      },
    },
    injectManifest: {
      rollupFormat: "iife",
      globPatterns: ["assets/**", "*.{html,svg,png}"],
      // The engine stores llama.cpp when an on-device model first runs, and the page stores
      // Mermaid at the first diagram.
      globIgnores: ["404.html", "assets/wllama-*.wasm", "assets/mermaid.tiny-*.js"],
      maximumFileSizeToCacheInBytes: 16 * 1024 * 1024,
    },
    // Addresses are relative to the manifest. It has no `id`, which would be relative to the origin.
    manifest: {
      name: "Floe",
      short_name: "Floe",
      description: "An AI agent that works in your browser. No install, no account.",
      start_url: "./",
      scope: "./",
      display: "standalone",
      theme_color: "#0f4c81",
      background_color: "#0f4c81",
      categories: ["developer tools", "productivity"],
      file_handlers: [
        {
          action: "./import",
          accept: { "application/zip": [".floe.zip"], "application/jsonl": [".jsonl"] },
        },
      ],
      icons: [
        { src: "icon.svg", sizes: "any", type: "image/svg+xml" },
        { src: "icon-192.png", sizes: "192x192", type: "image/png" },
        { src: "icon-512.png", sizes: "512x512", type: "image/png" },
        { src: "icon-maskable.png", sizes: "512x512", type: "image/png", purpose: "maskable" },
      ],
    },
  });
}
