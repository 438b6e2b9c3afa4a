import type { Tokens } from "marked";
import { createMemo, createSignal, type JSX, useContext } from "solid-js";
import { CodeBlock } from "./CodeBlock.tsx";
import type { Diagram } from "./diagram/Diagram.tsx";
import { Formula } from "./maths/Formula.tsx";
import { Streaming } from "./streaming.ts";

const CLOSING_FENCE = /\n\s*(?:`{3,}|~{3,})\s*$/;

const [diagrams, setDiagrams] = createSignal<{ Diagram: typeof Diagram }>();

/** A fenced block is code, except that a `mermaid` or `math` one is drawn once it is whole. */
export function Fenced(props: { block: Tokens.Code }): JSX.Element {
  const isStreaming = useContext(Streaming);
  const language = createMemo(() => props.block.lang?.split(/\s/)[0]);
  const kind = createMemo(() => {
    const name = language()?.toLowerCase();
    if (name !== "mermaid" && name !== "math") return undefined;
    // If the download fails, the source stays.
    if (name === "mermaid" && !diagrams())
      import("./diagram/Diagram.tsx").then(setDiagrams, () => {});
    return !isStreaming() || CLOSING_FENCE.test(props.block.raw.slice(-40)) ? name : undefined;
  });

  function draw(): JSX.Element {
    if (kind() === "math") return <Formula tex={props.block.text} raw={props.block.text} display />;
    const loaded = kind() === "mermaid" && diagrams();
    if (loaded) return <loaded.Diagram source={props.block.text} />;
    return <CodeBlock code={props.block.text} language={language()} />;
  }

  return <>{draw()}</>;
}
