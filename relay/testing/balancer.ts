// What stands in front of several relays: it passes each connection to the first one that answers.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";

export async function startBalancer(ports: number[]) {
  const clients = new Set<Socket>();
  function pass(client: Socket, [port, ...others]: number[]) {
    const upstream = connect({ host: "127.0.0.1", port });
    const retry = () => (others.length > 0 ? pass(client, others) : client.destroy());
    upstream.on("error", retry).on("connect", () => {
      upstream.off("error", retry).on("error", () => client.destroy());
      client.on("close", () => upstream.destroy());
      client.pipe(upstream).pipe(client);
    });
  }
  const server = createServer((client) => {
    clients.add(client.on("error", () => {}));
    pass(client, ports);
  });
  onTestFinished(() => {
    server.close();
    for (const client of clients) client.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `ws://127.0.0.1:${(server.address() as AddressInfo).port}/relay`;
}
