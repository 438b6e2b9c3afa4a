export interface Limits {
  connections: number;
  guestsPerRoom: number;
  /** New connections from one address in a minute. Loopback is exempt: a tunnel arrives there. */
  connectionsPerMinute: number;
  loginMs: number;
  /** A socket that has not answered one ping by the next is closed. */
  pingMs: number;
  /** Guests are not read while their host has this much waiting for it. */
  pauseBytes: number;
  /** A receiver with this much waiting for it is closed. */
  behindBytes: number;
  /** Connections to one space, at one relay. */
  devicesPerSpace: number;
  /** A device that starts a fresh log has two for a while. */
  logsPerSpace: number;
  spaceBytes: number;
  /** All spaces together. */
  totalBytes: number;
  /** A space that nobody has used for this long is erased. */
  retentionMs: number;
  /** New spaces from one address. */
  spacesPerHour: number;
  /** Mailbox requests from one address. Further ones wait. */
  requestsPerSecond: number;
}

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
export const MIB = 1024 * 1024;

export const DEFAULT_LIMITS: Limits = {
  connections: 10_000,
  guestsPerRoom: 32,
  connectionsPerMinute: 300,
  loginMs: 10_000,
  pingMs: 30_000,
  pauseBytes: 512 * 1024,
  behindBytes: 4 * MIB,
  devicesPerSpace: 32,
  logsPerSpace: 128,
  spaceBytes: 256 * MIB,
  totalBytes: 8192 * MIB,
  retentionMs: 30 * DAY_MS,
  spacesPerHour: 30,
  requestsPerSecond: 200,
};

const LOOPBACK = /^(::1$|(::ffff:)?127\.)/;

/** Counts arrivals by address, starting afresh each period. The result says whether to admit one. */
export function rateLimit(most: number, periodMs: number): (address: string) => boolean {
  const counts = new Map<string, number>();
  let since = Date.now();
  return (address) => {
    if (LOOPBACK.test(address)) return true;
    if (Date.now() - since >= periodMs) {
      counts.clear();
      since = Date.now();
    }
    const count = (counts.get(address) ?? 0) + 1;
    counts.set(address, count);
    return count <= most;
  };
}
