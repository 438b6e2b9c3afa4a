import { FloeError } from "../protocol/failure.ts";
import { decodeText, encodeText } from "./text.ts";

type Encode = (text: string) => Uint8Array;

const ENCODERS: Record<string, Encode> = {
  "utf-8": encodeText,
  "utf-16le": (text) => encodeUtf16(text, true),
  "utf-16be": (text) => encodeUtf16(text, false),
  "windows-1252": encodeWindows1252,
};

/**
 * Decodes a file with its byte order mark and line ends, so that `encode` gives the same bytes back.
 * The encoding is the one in which the file reads as the model was `shown` it.
 */
export function decodeExactly(bytes: Uint8Array, shown: string): { text: string; encode: Encode } {
  for (const [encoding, encode] of Object.entries(ENCODERS)) {
    const text = decodeStrictly(bytes, encoding);
    if (text !== undefined && decodeText(encodeText(`\uFEFF${text}`)) === shown) {
      return { text, encode };
    }
  }
  throw new FloeError("encoding", "Not edited: the file has bytes that its encoding forbids.");
}

function decodeStrictly(bytes: Uint8Array, encoding: string): string | undefined {
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  try {
    // Without `stream`, some versions of Node take Windows-1252 for Latin-1.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

function encodeUtf16(text: string, littleEndian: boolean): Uint8Array {
  const view = new DataView(new ArrayBuffer(2 * text.length));
  for (let at = 0; at < text.length; at++) {
    view.setUint16(2 * at, text.charCodeAt(at), littleEndian);
  }
  return new Uint8Array(view.buffer);
}

/** It has a character for every byte, so a file in any other legacy encoding survives it too. */
function encodeWindows1252(text: string): Uint8Array {
  const everyByte = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  const alphabet = decodeStrictly(everyByte, "windows-1252") ?? "";
  return Uint8Array.from(text, (character) => {
    const byte = alphabet.indexOf(character);
    if (byte >= 0) return byte;
    throw new FloeError(
      "encoding",
      `Not edited: the file is not UTF-8, and its encoding (read as Windows-1252) lacks "${character}".`,
    );
  });
}
