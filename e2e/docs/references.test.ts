import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { ROOT } from "../../runner/scripts/shell.js";
import { blocksIn, PAGES, SPANS, tokensOf } from "./pages.ts";

const CODE = [...SPANS, ...blocksIn("sh")];
/** Not `skills/`, which is also a folder of each agent. */
const SOURCE_PATH = /(?<![\w./~-])(?:web|worker|relay|runner|e2e|public|docs|\.ci)\/[\w./-]*/g;

/** As GitHub makes them. */
function anchorsOf(page: string): string[] {
  const seen: string[] = [];
  return tokensOf("heading")
    .filter((heading) => heading.page === page)
    .map(({ text }) => {
      const slug = text
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-");
      const earlier = seen.filter((one) => one === slug).length;
      seen.push(slug);
      return earlier > 0 ? `${slug}-${earlier}` : slug;
    });
}

const LINKS = tokensOf("link", "image")
  .filter(({ href }) => !/^\w+:/.test(href))
  .map(({ page, href }) => {
    const [path, anchor] = decodeURI(href).split("#");
    return { page, href, anchor, target: path ? posix.join(posix.dirname(page), path) : page };
  });

test("every relative link and anchor resolves", () => {
  expect(LINKS.length).toBeGreaterThan(100);
  const broken = LINKS.filter(({ target, anchor }) =>
    anchor ? !anchorsOf(target).includes(anchor) : !existsSync(join(ROOT, target)),
  );
  expect(broken.map(({ page, href }) => `${page}: ${href}`)).toEqual([]);
});

test("the README leads to every page", () => {
  const listed = LINKS.filter(({ page }) => page === "README.md").map(({ target }) => target);
  expect(PAGES.slice(1).filter((page) => !listed.includes(page))).toEqual([]);
});

test("every source path exists", () => {
  // A test runner takes the start of a name, and a word in capitals stands for any name.
  function exists(path: string): boolean {
    const { dir, base } = posix.parse(path.replace(/\/[A-Z]{2,}(\/.*|\.ts.?)?$/, ""));
    const names = existsSync(join(ROOT, dir)) ? readdirSync(join(ROOT, dir)) : [];
    return names.some((name) => name === base || name.startsWith(`${base}.`));
  }
  const paths = CODE.flatMap(({ page, text }) =>
    (text.match(SOURCE_PATH) ?? []).map((path) => ({ page, path })),
  );
  expect(paths.length).toBeGreaterThan(50);
  expect(paths.filter(({ path }) => !exists(path))).toEqual([]);
});

test("every npm script that is named exists", () => {
  // These describe the agent's shell, where scripts are those of the user's project.
  const ofUsers = ["runtimes", "programs", "shell", "workspaces"].map((name) => `docs/${name}.md`);
  const named = CODE.filter(({ page }) => !ofUsers.includes(page)).flatMap(({ page, text }) =>
    [...text.matchAll(/\bnpm run ([a-z][\w:-]*)/g)].map(([, script]) => ({ page, script })),
  );
  expect(named.length).toBeGreaterThan(5);
  expect(named.filter(({ script }) => !(script in manifest.scripts))).toEqual([]);
});
