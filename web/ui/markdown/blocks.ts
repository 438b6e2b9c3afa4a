import type { Token } from "marked";
import { type Accessor, batch, createSignal } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import type { BlockPatch } from "./stream.ts";

/** A frame's work grows with the last run, and not with the whole text. */
const BLOCKS_IN_A_RUN = 24;

export interface Block {
  token: Token;
  /** Changes it in place, which keeps a selection. Only a block that was seen growing has it. */
  merge?(token: Token): void;
}

export interface Blocks {
  /** A run keeps its identity while its blocks do. */
  runs: Accessor<Block[][]>;
  apply(patch: BlockPatch, finished: boolean): void;
}

/** The blocks of one text, as they are drawn. */
export function createBlocks(): Blocks {
  const [runs, setRuns] = createSignal<Block[][]>([]);
  let all: Block[] = [];

  function apply({ from, blocks }: BlockPatch, finished: boolean): void {
    const fresh = blocks.map((token, offset) => {
      const shown = all[from + offset];
      if (shown?.merge) {
        shown.merge(token);
        return shown;
      }
      if (shown && JSON.stringify(shown.token) === JSON.stringify(token)) return shown;
      // Watching a block costs more than drawing it, and most arrive whole in a quick stream.
      return !finished && offset === blocks.length - 1 ? growing(token) : { token };
    });
    all = [...all.slice(0, from), ...fresh];
    setRuns((before) => inRuns(all, before));
  }

  return { runs, apply: (patch, finished) => batch(() => apply(patch, finished)) };
}

function growing(first: Token): Block {
  const [token, setToken] = createStore(first);
  return { token, merge: (next) => setToken(reconcile(next, { key: null, merge: true })) };
}

function inRuns(blocks: Block[], before: Block[][]): Block[][] {
  return Array.from({ length: Math.ceil(blocks.length / BLOCKS_IN_A_RUN) }, (_, index) => {
    const run = blocks.slice(index * BLOCKS_IN_A_RUN, (index + 1) * BLOCKS_IN_A_RUN);
    const old = before[index];
    return old?.length === run.length && run.every((block, at) => block === old[at]) ? old : run;
  });
}
