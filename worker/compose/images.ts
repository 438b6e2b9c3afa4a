// Every image passes through here on its way into a trace.
import { imageMeta } from "image-meta";
import type { ShrinkImage } from "../ports.ts";
import { toBase64 } from "../protocol/base64.ts";
import { FloeError, toFailure } from "../protocol/failure.ts";

/** Anthropic refuses a longer edge once a request holds many images. */
const MAX_EDGE = 2000;
const MAX_BYTES = 750_000;
/** A small file can unpack into gigabytes. */
const MAX_PIXELS = 120_000_000;
export const MAX_SOURCE_BYTES = 32 * 1024 * 1024;

const READABLE = ["png", "jpg", "gif", "webp", "bmp"];
/** Some providers refuse an animated GIF, and local servers a WebP. */
const MEDIA_TYPES: Partial<Record<string, string>> = { png: "image/png", jpg: "image/jpeg" };

export interface PreparedImage {
  /** A data URL. */
  url: string;
  /** Its size for the model to read, with the original's if that differs. */
  size: string;
}

interface Header {
  type: string;
  width: number;
  height: number;
  /** As in Exif: 1 is upright, and from 5 on it lies on its side. */
  orientation: number;
}

export function imageHeader(bytes: Uint8Array): Header | undefined {
  try {
    const { type = "", width, height, orientation = 1 } = imageMeta(bytes);
    if (!READABLE.includes(type) || !width || !height) return undefined;
    return { type, width, height, orientation };
  } catch {
    return undefined;
  }
}

/** An upright PNG or JPEG that every provider accepts. */
export async function prepareImage(bytes: Uint8Array, shrink: ShrinkImage): Promise<PreparedImage> {
  const header = imageHeader(bytes);
  if (!header)
    throw new FloeError("not_an_image", "It is not a PNG, JPEG, GIF, WebP or BMP image.");
  const { type, orientation } = header;
  const sides = [header.width, header.height];
  const [width = 0, height = 0] = orientation >= 5 ? sides.reverse() : sides;
  const original = `${width}x${height}`;
  if (width * height > MAX_PIXELS) {
    throw new FloeError("too_large", `It has ${original} pixels; the limit is 120 million.`);
  }

  let scale = Math.min(1, MAX_EDGE / Math.max(width, height));
  const mediaType = MEDIA_TYPES[type];
  if (mediaType && scale === 1 && orientation === 1 && bytes.length <= MAX_BYTES) {
    return { url: dataUrl(mediaType, bytes), size: original };
  }

  for (;;) {
    const fit = (side: number): number => Math.max(1, Math.round(side * scale));
    const target = { width: fit(width), height: fit(height), orientation };
    const jpeg = await shrink(bytes, target).catch((thrown: unknown) => {
      throw new FloeError("not_an_image", `The image is damaged: ${toFailure(thrown).message}`);
    });
    if (jpeg.length <= MAX_BYTES) {
      const size = `${target.width}x${target.height}, scaled from ${original}`;
      return { url: dataUrl("image/jpeg", jpeg), size: scale === 1 ? original : size };
    }
    scale *= 0.9 * Math.sqrt(MAX_BYTES / jpeg.length);
  }
}

function dataUrl(mediaType: string, bytes: Uint8Array): string {
  return `data:${mediaType};base64,${toBase64(bytes)}`;
}
