import { createComputed, createMemo, For, Index, type JSX, untrack } from "solid-js";
import { classes } from "../classes.ts";
import { createBlocks } from "./blocks.ts";
import styles from "./Markdown.module.css";
import { MarkdownStream } from "./stream.ts";
import { Streaming } from "./streaming.ts";
import { Drawn } from "./Tokens.tsx";

interface MarkdownProps {
  text: string;
  /** More text is on its way. */
  streaming?: boolean;
  class?: string;
}

/** Draws untrusted Markdown. Every node is built here; none is parsed from HTML. */
export function Markdown(props: MarkdownProps): JSX.Element {
  const stream = new MarkdownStream();
  const blocks = createBlocks();
  const text = createMemo(() => props.text);
  const finished = createMemo(() => !props.streaming);
  const isStreamed = !untrack(finished);
  const isStreaming = (): boolean => !finished();

  createComputed(() => {
    const patch = stream.update(text(), finished());
    if (patch) blocks.apply(patch, finished());
  });

  return (
    <div class={classes(styles.markdown, isStreamed && styles.streamed, props.class)}>
      <Streaming.Provider value={isStreaming}>
        <Index each={blocks.runs()}>
          {(run) => (
            <div class={styles.run}>
              <For each={run()}>{(block) => <Drawn token={block.token} />}</For>
            </div>
          )}
        </Index>
      </Streaming.Provider>
    </div>
  );
}
