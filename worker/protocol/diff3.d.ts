declare module "diff3" {
  export default function diff3(
    ours: string[],
    base: string[],
    theirs: string[],
  ): { ok?: string[]; conflict?: { a: string[]; b: string[] } }[];
}
