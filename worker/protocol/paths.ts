// POSIX paths. Apart from the arguments of `resolvePath`, all are absolute and normalised.

/** `..` stops at the root, as it does in a shell. */
export function resolvePath(base: string, path: string): string {
  const names: string[] = [];
  for (const name of (path.startsWith("/") ? path : `${base}/${path}`).split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return `/${names.join("/")}`;
}

export function childPath(folder: string, name: string): string {
  return folder === "/" ? `/${name}` : `${folder}/${name}`;
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/")) || "/";
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A folder is within itself. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(childPath(folder, ""));
}

/** Where a second version goes: `notes.md` gives `notes.conflict-MARK.md`. It may be relative. */
export function conflictPath(path: string, mark: string): string {
  return path.replace(/(?<=[^/])(\.[^./]+)?$/, `.conflict-${mark}$1`);
}
