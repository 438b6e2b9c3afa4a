// What programs rely on, against the saved reports. After an addition, run `npm run reports`.
// A line that goes, or takes less than it did, breaks somebody's program.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../../package.json" with { type: "json" };
import { defineProgram } from "../../../runner/cli/program.ts";
import { ROOT } from "../../../runner/scripts/shell.js";
import { ROUTES } from "../../../runner/serve/api/routes/index.ts";
import { reportCommands } from "./commands.ts";
import { reportRoutes } from "./routes.ts";
import { reportTypes } from "./types.ts";

const HINT = "If this only adds, run `npm run reports`";

test("the package's types are as reported", async (context) => {
  const entries = [".", "./api"].map((name) => join(ROOT, manifest.exports[name].types));
  context.skip(!existsSync(entries[0]), "npm run build writes the types");
  const [sdk, api] = reportTypes(entries);
  await expect(sdk).toMatchFileSnapshot("reports/sdk.txt", HINT);
  await expect(api).toMatchFileSnapshot("reports/api.txt", HINT);
});

test("the commands and their flags are as reported", async () => {
  const report = reportCommands(await defineProgram(() => true));
  await expect(report).toMatchFileSnapshot("reports/commands.txt", HINT);
});

test("the HTTP routes are as reported", async () => {
  const description = ROUTES.find(({ name }) => name === "getOpenApi").handle();
  await expect(reportRoutes(description)).toMatchFileSnapshot("reports/routes.txt", HINT);
});
