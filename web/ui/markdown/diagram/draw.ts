// A diagram's text is a model's. Mermaid reads it in a frame that has no origin and no network, and
// the page shows the result as an image, which can neither run nor load anything.
import { t } from "../../../strings/index.ts";
import frameUrl from "../../frame.html?url&no-inline";
import { type Answer, guest, type Order } from "./guest.ts";
import { loadMermaid } from "./library.ts";
import { mermaidConfig } from "./look.ts";

/** `mayPass` marks a fault that is not the diagram's, so another try makes sense. */
export type Drawing = Answer & { mayPass?: boolean };

/** Wide, for a slow phone. */
const TIMEOUT_MS = 30_000;
/** The frame holds megabytes of code, so it goes once diagrams stop coming. */
const IDLE_MS = 60_000;
const MAX_REMEMBERED = 50;

/** A transcript draws a row anew each time that it scrolls into view. */
const remembered = new Map<string, Drawing>();
let frame: HTMLIFrameElement | undefined;
let port: MessagePort | undefined;
let idle: number | undefined;
let queue: Promise<unknown> = Promise.resolve();

export function recall(source: string, dark: boolean): Drawing | undefined {
  return remembered.get(keyOf(source, dark));
}

/** Diagrams take turns. One that is no longer wanted when its turn comes is passed over. */
export function draw(
  source: string,
  dark: boolean,
  signal: AbortSignal,
): Promise<Drawing | undefined> {
  const turn = queue.then(async () => {
    if (signal.aborted) return undefined;
    const drawing = recall(source, dark) ?? (await ask({ source, config: mermaidConfig(dark) }));
    if (!drawing.mayPass) remembered.set(keyOf(source, dark), drawing);
    for (const key of [...remembered.keys()].slice(0, -MAX_REMEMBERED)) remembered.delete(key);
    return drawing;
  });
  queue = turn.catch(() => undefined);
  return turn;
}

function keyOf(source: string, dark: boolean): string {
  return `${Number(dark)}${source}`;
}

async function ask(order: Order): Promise<Drawing> {
  clearTimeout(idle);
  if (!port) {
    const code = await loadMermaid();
    if (!code) return { fault: t.content.diagram.notLoaded, mayPass: true };
    port = await openFrame();
    port?.postMessage(code);
  }
  port?.postMessage(order);
  const answer = port && (await nextMessage<Answer>(port));
  if (answer) idle = window.setTimeout(closeFrame, IDLE_MS);
  else closeFrame();
  return answer?.data ?? { fault: t.content.diagram.tooSlow, mayPass: true };
}

async function openFrame(): Promise<MessagePort | undefined> {
  const { port1, port2 } = new MessageChannel();
  const html = `<!doctype html><body><script>(${guest.toString()})()</script>`;
  frame = Object.assign(document.createElement("iframe"), { src: frameUrl, inert: true });
  // Mermaid measures its text, which takes a frame that is laid out.
  frame.style.cssText = "position: fixed; top: 0; width: 800px; height: 600px; visibility: hidden";
  frame.onload = () => frame?.contentWindow?.postMessage({ html }, "/", [port2]);
  document.body.append(frame);
  return (await nextMessage(port1))?.ports[0];
}

function closeFrame(): void {
  port?.close();
  frame?.remove();
  port = frame = undefined;
}

function nextMessage<Data>(from: MessagePort): Promise<MessageEvent<Data> | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), TIMEOUT_MS);
    from.onmessage = (event: MessageEvent<Data>) => {
      clearTimeout(timer);
      resolve(event);
    };
  });
}
