import { lifelineLock, type PagePorts } from "../../worker/protocol/tabs.ts";
import { serveSandbox } from "../sandbox/host.ts";
import { serveContainer } from "../webcontainer/host.ts";

/** Runs the engine in this tab, until the returned function is called. */
export function hostEngine(onLoadError: () => void, onDeath: () => void): () => void {
  const worker = new Worker(new URL("../../worker/main.ts", import.meta.url), {
    type: "module",
    name: "Floe engine",
  });
  worker.addEventListener("error", (event) => {
    // An error thrown by a running engine is an ErrorEvent; a failure to load it is not.
    if (!(event instanceof ErrorEvent)) onLoadError();
  });
  const lifeline = lifelineLock(crypto.randomUUID());
  let isWanted = true;
  worker.onmessage = (): void =>
    void navigator.locks.request(lifeline, () => isWanted && onDeath());
  const sandbox = new MessageChannel();
  const container = new MessageChannel();
  const ports: PagePorts = { lifeline, sandbox: sandbox.port2, container: container.port2 };
  worker.postMessage(ports, [ports.sandbox, ports.container]);
  const closeSandbox = serveSandbox(sandbox.port1);
  const closeContainer = serveContainer(container.port1);
  return () => {
    isWanted = false;
    worker.terminate();
    closeSandbox();
    closeContainer();
  };
}
