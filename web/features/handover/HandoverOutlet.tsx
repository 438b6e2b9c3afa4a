import { type JSX, lazy, Show, Suspense } from "solid-js";
import { errand } from "./open.ts";

const HandoverDialog = lazy(() => import("./HandoverDialog.tsx"));

/** Outside the page and the sidebar, since either may be inert when the other asks. */
export function HandoverOutlet(): JSX.Element {
  return (
    <Suspense>
      <Show when={errand()} keyed>
        {(asked) => <HandoverDialog errand={asked} />}
      </Show>
    </Suspense>
  );
}
