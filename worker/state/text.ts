/** How much of a file without a byte order mark is looked at to recognise UTF-16. */
const SNIFFED_BYTES = 4096;
const LINE_FEED = 0x0a;

/**
 * Reads a text file as people save it: UTF-8 or UTF-16 with or without a byte order mark, else
 * Windows-1252. Every line end becomes `\n`, so this is for reading, not for editing in place.
 */
export function decodeText(bytes: Uint8Array): string {
  return decode(bytes)
    .replace(/^\uFEFF+/, "")
    .replace(/\r\r?\n|\r/g, "\n");
}

/**
 * The lines of a log, with their ends. Each is UTF-8 or Windows-1252 by itself, so that a line
 * torn inside a character does not change how the others read.
 */
export function* decodeLines(bytes: Uint8Array): Generator<string> {
  const text = new TextDecoder().decode(bytes);
  for (let start = 0, byteStart = 0; start < text.length;) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const byteEnd = bytes.indexOf(LINE_FEED, byteStart) + 1 || bytes.length;
    const line = text.slice(start, end);
    yield line.includes("\uFFFD") ? decodeUtf8OrWestern(bytes.subarray(byteStart, byteEnd)) : line;
    start = end;
    byteStart = byteEnd;
  }
}

export function encodeText(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** The very text, marks and line ends included, or nothing if the bytes are not UTF-8. */
export function exactUtf8(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

function decode(bytes: Uint8Array): string {
  const utf16 = detectUtf16(bytes);
  return utf16 ? new TextDecoder(utf16).decode(bytes) : decodeUtf8OrWestern(bytes);
}

function decodeUtf8OrWestern(bytes: Uint8Array): string {
  const hasUtf8Mark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  try {
    return new TextDecoder("utf-8", { fatal: !hasUtf8Mark }).decode(bytes);
  } catch {
    // Without `stream`, some versions of Node decode Latin-1 instead and lose quotes and dashes.
    return new TextDecoder("windows-1252").decode(bytes, { stream: true });
  }
}

/** Text holds no NUL, so zero bytes mostly on one side of each pair are the high halves of ASCII. */
function detectUtf16(bytes: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  if (bytes.length % 2 === 1) return undefined;

  const sample = bytes.subarray(0, SNIFFED_BYTES);
  if (!sample.includes(0)) return undefined;
  const first = sample.filter((byte, at) => byte === 0 && at % 2 === 0).length;
  const second = sample.filter((byte, at) => byte === 0 && at % 2 === 1).length;
  if (Math.abs(second - first) <= sample.length / 40) return undefined;
  return second > first ? "utf-16le" : "utf-16be";
}
