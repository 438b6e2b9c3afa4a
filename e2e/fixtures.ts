import { rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { test as base, expect, type BrowserContext, type Page } from "@playwright/test";
import { startServer, type RunningServer } from "../runner/serve/server.ts";
import type { ClientType } from "../worker/protocol/model.ts";
import { type StandInService, startStandInService } from "./container/service.ts";
import { siteForStandIn } from "./container/site.ts";
import {
  SCRIPTED_MODEL,
  startModelServer,
  type ModelServer,
  type ModelServerOptions,
} from "./model/server.ts";
import { INSECURE_HOST, isLoopback } from "./support/loopback.ts";

export { expect };

export const SITE_DIR = fileURLToPath(new URL("../dist", import.meta.url));

/** The production build behind Floe's own server. It keeps its port across a restart. */
export interface AppServer {
  url: string;
  stop(): Promise<void>;
  start(): Promise<void>;
}

interface Connection {
  protocol?: ClientType;
  modelId?: string;
  contextWindow?: number;
  /** Where the app is, with a slash at the end, when not on the `app` server. */
  appUrl?: string;
}

interface Fixtures {
  /** Without `test.use({ usesContainer: true })`, WebContainer is turned off in the settings. */
  usesContainer: boolean;
  /** What the app takes for the WebContainer service, whatever the settings say. */
  container: StandInService;
  app: AppServer;
  /** A scripted model with an empty script; add to it with `model.enqueue`. */
  model: ModelServer;
  /**
   * Starts a scripted model with options. A request that it rejects fails the test, unless the test
   * takes it out: `expect(model.rejections.splice(0)).toMatchObject(…)`.
   */
  startModel: (options?: ModelServerOptions) => Promise<ModelServer>;
  /**
   * Uncaught errors, CSP violations and requests to outside hosts. Any left at the end fail the
   * test, so a test that provokes one takes it out: `expect(problems.splice(0)).toEqual(…)`.
   */
  problems: string[];
}

export const test = base.extend<Fixtures>({
  usesContainer: [false, { option: true }],

  container: [
    async ({ context, usesContainer }, use) => {
      const service = await startStandInService();
      await context.addInitScript(redirectContainer, { url: service.url, on: usesContainer });
      await use(service);
      await service.close();
    },
    { auto: true },
  ],

  app: async ({ usesContainer }, use) => {
    const siteDir = usesContainer ? await siteForStandIn(SITE_DIR) : SITE_DIR;
    let server: RunningServer | undefined = await startServer({ siteDir, port: 0 });
    const { url, port } = server;
    async function stop() {
      await server?.close();
      server = undefined;
    }
    async function start() {
      server ??= await startServer({ siteDir, port });
    }
    await use({ url, stop, start });
    await stop();
    if (usesContainer) await rm(siteDir, { recursive: true });
  },

  baseURL: ({ app }, use) => use(app.url),

  startModel: async ({}, use) => {
    const models: ModelServer[] = [];
    await use(async (options) => {
      const model = await startModelServer(options);
      models.push(model);
      return model;
    });
    await Promise.all(models.map((model) => model.close()));
    const rejections = models.flatMap((model) => model.rejections);
    expect(rejections, "requests that the scripted model rejected").toEqual([]);
  },

  model: async ({ startModel }, use) => use(await startModel()),

  problems: [
    async ({ context }, use) => {
      const problems: string[] = [];
      await watchForProblems(context, problems);
      await use(problems);
      expect(problems, "page errors, CSP violations and requests to outside hosts").toEqual([]);
    },
    { auto: true },
  ],
});

/** Adds the model through the form. The first one added is the default. */
export async function addModel(
  page: Page,
  model: ModelServer,
  {
    protocol = "openai-chat",
    modelId = SCRIPTED_MODEL,
    contextWindow = 200_000,
    appUrl = "/",
  }: Connection = {},
): Promise<void> {
  const form = new URLSearchParams({
    provider: "custom",
    client_type: protocol,
    base_url: model.baseUrl(protocol),
    model_id: modelId,
    context_window: String(contextWindow),
  });
  await page.goto(`${appUrl}models/new?${form}`);
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(page).not.toHaveURL(/models\/new/);
}

/** Adds the model, then opens a new chat. */
export async function connectModel(
  page: Page,
  model: ModelServer,
  connection: Connection = {},
): Promise<void> {
  await addModel(page, model, connection);
  // Saving the first model leads there by itself.
  if (page.url().endsWith("/models")) await page.goto(connection.appUrl ?? "/");
  await expect(page.getByRole("textbox", { name: "Message" })).toBeVisible();
}

function redirectContainer({ url, on }: { url: string; on: boolean }): void {
  if (window !== top || origin === "null") return;
  Object.assign(window, { WEBCONTAINER_API_IFRAME_URL: url });
  if (!on) localStorage.setItem("floe.v1.webcontainer", "off");
}

/** Treats a further browser profile as the test's own is treated, with WebContainer off. */
export async function prepareProfile(
  context: BrowserContext,
  { url }: StandInService,
  problems: string[],
): Promise<void> {
  await context.addInitScript(redirectContainer, { url, on: false });
  await watchForProblems(context, problems);
}

async function watchForProblems(context: BrowserContext, problems: string[]): Promise<void> {
  context.on("weberror", (event) => problems.push(event.error().stack || event.error().message));
  context.on("request", (request) => {
    const { protocol, hostname } = new URL(request.url());
    const outside =
      /^https?:$/.test(protocol) && !isLoopback(hostname) && hostname !== INSECURE_HOST;
    if (outside) problems.push(`Request to an outside host: ${request.url()}`);
  });
  await context.addInitScript(() => {
    // In the sandbox frame a violation is the policy doing its job.
    if (window !== top) return;
    addEventListener("securitypolicyviolation", (event) => {
      reportError(new Error(`CSP violation: ${event.effectiveDirective} ${event.blockedURI}`));
    });
  });
}
