import Code from "lucide-solid/icons/code";
import Workflow from "lucide-solid/icons/workflow";
import { createComputed, createSignal, type JSX, on, onCleanup, Show } from "solid-js";
import { t } from "../../../strings/index.ts";
import { Button, IconButton } from "../../Button.tsx";
import { Spinner } from "../../Spinner.tsx";
import { isDark } from "../../theme.ts";
import { CodeBlock } from "../CodeBlock.tsx";
import styles from "./Diagram.module.css";
import { draw, type Drawing, recall } from "./draw.ts";
import type { Picture } from "./guest.ts";

/** A wide diagram shrinks to fit until its text is this share of its size, and then scrolls. */
const MIN_SCALE = 0.6;

/** A whole Mermaid block. Its source is shown until it is drawn, and when it cannot be. */
export function Diagram(props: { source: string }): JSX.Element {
  const [drawing, setDrawing] = createSignal<Drawing>();
  const [showsSource, setShowsSource] = createSignal(false);
  const [tries, setTries] = createSignal(0);
  const text = t.content.diagram;

  createComputed(
    on([() => props.source, isDark, tries], ([source, dark]) => {
      const known = recall(source, dark);
      if (known) return void setDrawing(known);
      const wanted = new AbortController();
      onCleanup(() => wanted.abort());
      void draw(source, dark, wanted.signal).then(
        (made) => wanted.signal.aborted || setDrawing(made),
      );
    }),
  );

  function picture(): Picture | undefined {
    const made = drawing();
    return made && "svg" in made ? made : undefined;
  }

  function fault(): string | undefined {
    const made = drawing();
    if (!made || !("fault" in made)) return undefined;
    return made.fault.startsWith("No diagram type detected") ? text.unknownKind : made.fault;
  }

  function retry(): void {
    setDrawing(undefined);
    setTries(tries() + 1);
  }

  return (
    <CodeBlock
      code={props.source}
      language="mermaid"
      actions={
        <Show when={picture()} fallback={drawing() ? undefined : <Spinner />}>
          <IconButton
            size="sm"
            icon={showsSource() ? Workflow : Code}
            label={showsSource() ? text.showPicture : text.showSource}
            onClick={() => setShowsSource(!showsSource())}
          />
        </Show>
      }
      hidesCode={picture() && !showsSource()}
    >
      <Show when={!showsSource() && picture()}>{(made) => <Image picture={made()} />}</Show>
      <Show when={fault()}>
        <div class={styles.fault}>
          <strong>{text.failed}</strong>
          <samp>{fault()}</samp>
          <Show when={drawing()?.mayPass}>
            <Button size="sm" onClick={retry}>
              {t.common.tryAgain}
            </Button>
          </Show>
        </div>
      </Show>
    </CodeBlock>
  );
}

function Image(props: { picture: Picture }): JSX.Element {
  return (
    <div class={styles.picture} tabIndex={0}>
      <img
        // Opened in a tab of its own, a `blob:` address would have the app's origin.
        src={`data:image/svg+xml,${encodeURIComponent(props.picture.svg.toWellFormed())}`}
        alt={props.picture.description || t.content.diagram.label}
        width={props.picture.width}
        height={props.picture.height}
        style={{ "min-width": `${props.picture.width * MIN_SCALE}px` }}
      />
    </div>
  );
}
