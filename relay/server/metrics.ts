import type { Socket } from "node:net";

/** Each metric's help. Those whose names end in `_total` are counters, and the rest gauges. */
const HELP = {
  floe_relay_up: "1 while the relay admits clients",
  floe_relay_connections: "Open WebSockets",
  floe_relay_rooms: "Rooms whose host is connected here",
  floe_relay_tunnels: "Guests connected across relays, to or from this one",
  floe_relay_upgrades_total: "Requests for a WebSocket, by HTTP status",
  floe_relay_closes_total: "Closed WebSockets, by reason",
  floe_relay_received_bytes_total: "Bytes from clients",
  floe_relay_sent_bytes_total: "Bytes to clients",
  floe_mailbox_up: "1 unless the mailbox's store is known to be failing",
  floe_mailbox_bytes: "Bytes in the store, for all relays that share it",
  floe_mailbox_limit_bytes: "The most that the store may hold",
  floe_mailbox_requests_total: "Requests, by operation and outcome",
  floe_mailbox_request_seconds_total: "Time spent on requests, by operation",
  process_resident_memory_bytes: "Resident memory",
  process_cpu_seconds_total: "User and system CPU time",
};
type Name = keyof typeof HELP;

/** Figures in Prometheus's text format. No label names a room, a space or an address. */
export class Metrics {
  readonly #series = new Map<Name, Map<string, number>>();
  readonly #sockets = new Set<Socket>();
  readonly #ofClosed = { received: 0, sent: 0 };

  /** The values of labels are this program's own words, so they need no escaping. */
  add(name: Name, labels: Record<string, string | number>, amount = 1): void {
    const pairs = Object.entries(labels).map(([label, value]) => `${label}="${value}"`);
    const key = `{${pairs.join(",")}}`;
    const series = this.#series.get(name) ?? new Map<string, number>();
    this.#series.set(name, series.set(key, (series.get(key) ?? 0) + amount));
  }

  /** Sockets count their own bytes, so forwarding a frame pays nothing for this. */
  meter(socket: Socket): void {
    this.#sockets.add(socket);
    socket.once("close", () => {
      this.#sockets.delete(socket);
      this.#ofClosed.received += socket.bytesRead;
      this.#ofClosed.sent += socket.bytesWritten;
    });
  }

  render(gauges: Partial<Record<Name, number>>): string {
    let { received, sent } = this.#ofClosed;
    for (const socket of this.#sockets) {
      received += socket.bytesRead;
      sent += socket.bytesWritten;
    }
    const { user, system } = process.cpuUsage();
    const plain: Partial<Record<Name, number>> = {
      ...gauges,
      floe_relay_received_bytes_total: received,
      floe_relay_sent_bytes_total: sent,
      process_resident_memory_bytes: process.memoryUsage.rss(),
      process_cpu_seconds_total: (user + system) / 1e6,
    };
    const lines = (Object.keys(HELP) as Name[]).flatMap((name) => [
      `# HELP ${name} ${HELP[name]}`,
      `# TYPE ${name} ${name.endsWith("_total") ? "counter" : "gauge"}`,
      ...(plain[name] === undefined ? [] : [`${name} ${plain[name]}`]),
      ...[...(this.#series.get(name) ?? [])].map(([labels, value]) => `${name}${labels} ${value}`),
    ]);
    return `${lines.join("\n")}\n`;
  }
}
