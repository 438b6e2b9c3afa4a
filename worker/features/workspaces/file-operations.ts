import type { fileCommands, fileQueries, Place } from "../../protocol/client/files.ts";
import type { Handlers } from "../../protocol/client/operation.ts";
import { digestOf } from "../../protocol/digest.ts";
import { FloeError } from "../../protocol/failure.ts";
import { inGroups } from "../../protocol/in-groups.ts";
import { isWithin } from "../../protocol/paths.ts";
import { rewrite } from "../../state/rewrite.ts";
import { decodeText, encodeText } from "../../state/text.ts";
import { readTextFile } from "../../tools/text-file.ts";
import type { View } from "./view.ts";

type OpenView = (place: Place) => Promise<View>;
export type AfterSave = (
  place: Place,
  edit: { path: string; before: string; after: string },
) => Promise<void>;

const MAX_READ_BYTES = 250_000_000;

export function createFileQueries(open: OpenView): Handlers<typeof fileQueries> {
  return {
    async "file.stat"({ place, paths }) {
      const view = await open(place);
      return inGroups(paths, (path) => view.stat(path));
    },

    async "file.list"({ place, paths }) {
      const view = await open(place);
      return (await inGroups(paths, (path) => view.list(path))).flat();
    },

    "file.walk": async ({ place, path, except }) => (await open(place)).walk(path, except),

    async "file.read"({ place, paths }) {
      const view = await open(place);
      const found = await inGroups(paths, (path) => view.stat(path));
      if (found.reduce((sum, entry) => sum + (entry?.size ?? 0), 0) > MAX_READ_BYTES) {
        throw new FloeError("too_large", "At most 250 MB can be read at once.");
      }
      return inGroups(paths, (path) => view.files.read(view.locate(path)));
    },

    async "file.text"({ place, path }) {
      const view = await open(place);
      const { bytes, text } = await readTextFile(view.files, view.locate(path));
      return { text, version: await digestOf(bytes) };
    },
  };
}

export function createFileCommands(
  open: OpenView,
  afterSave: AfterSave,
  afterEdit: (place: Place) => void,
): Handlers<Omit<typeof fileCommands, "file.announce">> {
  return {
    async "file.save"({ place, path, text, version, asUtf8 }) {
      const view = await open(place);
      const before = await view.stat(path);
      const old = before && (await view.files.read(view.locate(path)));
      const conflict = new FloeError("conflict", `${path} has changed since it was opened.`);
      if ((old && (await digestOf(old))) !== version) throw conflict;
      const bytes = old ? rewrite(old, text, asUtf8) : encodeText(text);
      // Hashing a large file takes long enough for a command to write it meanwhile.
      if ((await view.stat(path))?.modifiedAt !== before?.modifiedAt) throw conflict;
      await view.files.write(view.locate(path), bytes);
      afterEdit(place);
      await afterSave(place, { path, before: old ? decodeText(old) : "", after: text });
      return digestOf(bytes);
    },

    async "file.create"({ place, path, kind }) {
      const view = await open(place);
      await expectFree(view, path);
      if (kind === "directory") await view.files.makeDirectory(view.locate(path));
      else await view.files.write(view.locate(path), new Uint8Array());
      afterEdit(place);
    },

    async "file.put"({ place, entries }) {
      const view = await open(place);
      await inGroups(entries, ({ path, kind, bytes, mode }) =>
        kind === "directory"
          ? view.files.makeDirectory(view.locate(path))
          : view.files.write(view.locate(path), bytes, { mode }),
      );
      afterEdit(place);
    },

    async "file.move"({ place, path, to }) {
      const view = await open(place);
      await expectFree(view, to);
      await view.files.move(belowRoot(view, path), view.locate(to));
      afterEdit(place);
    },

    async "file.remove"({ place, path }) {
      const view = await open(place);
      await view.files.remove(belowRoot(view, path));
      afterEdit(place);
    },
  };
}

async function expectFree(view: View, path: string): Promise<void> {
  if (await view.stat(path)) throw new FloeError("EEXIST", `“${path}” already exists.`);
}

function belowRoot(view: View, path: string): string {
  const absolute = view.locate(path);
  if (!isWithin(view.root, absolute)) return absolute;
  throw new FloeError("EBUSY", "The workspace itself cannot be moved or removed.");
}
