import { noSpace, type Space, type Sync } from "../part.ts";

/**
 * Opens something once for each space, for whoever needs it first: a page may ask before the first
 * round has begun. Fails with `no_space`.
 */
export function perSpace<Opened>(
  sync: Sync,
  open: (space: Space) => Promise<Opened>,
): (space?: Space) => Promise<Opened> {
  const all = new WeakMap<Space, Promise<Opened>>();
  return async (space = sync.space) => {
    if (!space) throw noSpace();
    const opened = all.get(space) ?? open(space);
    all.set(space, opened);
    opened.catch(() => all.delete(space));
    return opened;
  };
}
