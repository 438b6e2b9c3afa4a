import type { BrowserContext, Page } from "@playwright/test";
import { unwrap } from "../../worker/protocol/failure.ts";
import type { TraceRecord } from "../../worker/protocol/trace.ts";
import { bundleForPage } from "../bench/program.ts";

/** The exports of witness-page.ts, and the functions that lead back from it. */
declare const bench: typeof import("./witness-page.ts");
declare function onEngineStarted(): void;
declare function onRecords(sessionId: string, json: string): void;

/** A tab that no fault touches. It notes every record that an engine has called stored. */
export class Witness {
  /** How many engines it has heard start. */
  engines = 0;
  /** By session, in the order of their delivery. */
  readonly acknowledged = new Map<string, TraceRecord[]>();
  onRecord: (sessionId: string, record: TraceRecord) => void = () => {};

  private constructor(private readonly page: Page) {}

  static async open(context: BrowserContext): Promise<Witness> {
    const page = await context.newPage();
    const witness = new Witness(page);
    await page.route("/witness", (route) => route.fulfill({ contentType: "text/html", body: "" }));
    await page.exposeFunction("onEngineStarted", () => witness.engines++);
    await page.exposeFunction("onRecords", (sessionId: string, json: string) => {
      for (const record of JSON.parse(json)) {
        witness.acknowledged.get(sessionId).push(record);
        witness.onRecord(sessionId, record);
      }
    });
    await page.goto("/witness");
    const content = await bundleForPage(new URL("witness-page.ts", import.meta.url));
    await page.addScriptTag({ content });
    await page.evaluate(() => bench.join(onEngineStarted));
    return witness;
  }

  async follow(sessionId: string): Promise<void> {
    this.acknowledged.set(sessionId, []);
    await this.page.evaluate((sessionId) => {
      bench.client.subscribe({ name: "session", sessionId, from: 0 }, (event) => {
        if (event.type !== "records" || event.unsaved) return;
        onRecords(sessionId, JSON.stringify(event.records));
      });
    }, sessionId);
  }

  /** Like any tab's, a command is sent to one engine after another until it is answered. */
  async submit(name: string, input: object) {
    const call = [name, input] as const;
    return unwrap(await this.page.evaluate((call) => bench.client.submit(...call), call));
  }

  async query(name: string, input: object) {
    const call = [name, input] as const;
    return unwrap(await this.page.evaluate((call) => bench.client.query(...call), call));
  }

  async runnerId(): Promise<string> {
    const { runners } = await this.page.evaluate(
      () => new Promise((resolve) => bench.client.subscribe({ name: "devices" }, resolve)),
    );
    return runners[0].id;
  }

  stealLock(): Promise<void> {
    return this.page.evaluate(() => bench.stealLock());
  }

  async stored(sessionId: string): Promise<TraceRecord[]> {
    return JSON.parse(await this.page.evaluate((id) => bench.storedRecords(id), sessionId));
  }
}
