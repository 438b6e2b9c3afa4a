// A browser's IndexedDB as JSON. A dump carries its own stores and indexes, so loading one owes
// nothing to today's migrations.
import { openDB } from "idb";

/** Runs in the page, and so uses nothing outside itself. */
export async function dumpDatabases() {
  const result = (request: IDBRequest) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  const base64 = (bytes: Uint8Array) =>
    btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

  function tagged(value) {
    if (value === undefined) return { $undefined: true };
    if (typeof value === "number" && !Number.isFinite(value)) return { $number: `${value}` };
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(tagged);
    if (value instanceof Uint8Array) return { $bytes: base64(value) };
    if (value instanceof ArrayBuffer) return { $buffer: base64(new Uint8Array(value)) };
    if (value instanceof Map) return { $map: tagged([...value]) };
    if (value.constructor.name !== "Object")
      throw new Error(`Teach the dump ${value.constructor.name}.`);
    return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, tagged(one)]));
  }

  /** The key that wraps the device's own cannot be exported, so one of zeros takes its place. */
  async function rewrapped({ wrapper, iv, wrapped }) {
    const cipher = { name: "AES-GCM", iv };
    const secret = await crypto.subtle.decrypt(cipher, wrapper, wrapped);
    const raw = new Uint8Array(32);
    const twin = await crypto.subtle.importKey("raw", raw, cipher.name, false, ["encrypt"]);
    return {
      wrapper: { $aesKey: base64(raw) },
      iv,
      wrapped: await crypto.subtle.encrypt(cipher, twin, secret),
    };
  }

  async function readable(value) {
    if (value?.wrapper) return rewrapped(value);
    if (!(value?.archive instanceof Blob)) return value;
    const bytes = new Uint8Array(await value.archive.arrayBuffer());
    return { ...value, archive: { $blob: base64(bytes) } };
  }

  const dump = [];
  for (const { name, version } of await indexedDB.databases()) {
    const database = await result(indexedDB.open(name));
    const names = [...database.objectStoreNames];
    const reading = database.transaction(names);
    const stores = await Promise.all(
      names.map(async (name) => {
        const store = reading.objectStore(name);
        const indexes = [...store.indexNames].map((name) => {
          const { keyPath, unique, multiEntry } = store.index(name);
          return { name, keyPath, unique, multiEntry };
        });
        const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(result));
        const kept = await Promise.all(values.map(readable));
        const rows = keys.map((key, at) => tagged([key, kept[at]]));
        return { name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, rows };
      }),
    );
    database.close();
    dump.push({ name, version, stores });
  }
  return JSON.stringify(dump);
}

/** Fills the global `indexedDB`, with each database at the version that it had. */
export async function loadDatabases(json: string): Promise<void> {
  for (const { name, version, stores } of await untagged(JSON.parse(json))) {
    const database = await openDB(name, version, {
      upgrade(empty) {
        for (const { name, keyPath, autoIncrement, indexes, rows } of stores) {
          const store = empty.createObjectStore(name, { keyPath, autoIncrement });
          for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
          for (const [key, value] of rows) void store.put(value, keyPath ? undefined : key);
        }
      },
    });
    database.close();
  }
}

const bytesOf = (text: string) => new Uint8Array(Buffer.from(text, "base64"));

const TAGS = {
  $undefined: () => undefined,
  $number: Number,
  $bytes: bytesOf,
  $buffer: (text) => bytesOf(text).buffer,
  $blob: (text) => new Blob([bytesOf(text)]),
  $map: async (pairs) => new Map(await untagged(pairs)),
  $aesKey: (text) =>
    crypto.subtle.importKey("raw", bytesOf(text), "AES-GCM", false, ["encrypt", "decrypt"]),
};

async function untagged(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return Promise.all(value.map(untagged));
  const [tag] = Object.keys(value);
  if (Object.hasOwn(TAGS, tag)) return TAGS[tag](value[tag]);
  return Object.fromEntries(await untagged(Object.entries(value)));
}
