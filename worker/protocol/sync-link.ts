/** A link to a space is a runner's pairing link with this in front of its fragment. */
export const SYNC_LINK_MARK = "sync.";

/** Of a link, or of a bare fragment. Spaces and line breaks, as a copy may add, are dropped. */
export function fragmentIn(link: string): string {
  return link.slice(link.indexOf("#") + 1).replace(/\s/g, "");
}

export function isSyncLink(link: string): boolean {
  return fragmentIn(link).startsWith(SYNC_LINK_MARK);
}
