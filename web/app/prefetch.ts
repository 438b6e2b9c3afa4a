/** Safari has no idle callback, so there a pause stands in for one. */
const PAUSE_MS = 1000;

/** Fetches what the first message will need, so that the first screen does not have to. */
export function prefetchWhenIdle(): void {
  const prefetch = (): void =>
    void Promise.allSettled([
      import("../features/chat/ChatPage.tsx"),
      import("../features/conversations/ConversationList.tsx"),
      // Keys typed while it loads would land in the message box.
      import("../features/palette/Palette.tsx"),
      import("../ui/MenuPopup.tsx"),
    ]);
  if ("requestIdleCallback" in globalThis) requestIdleCallback(prefetch);
  else setTimeout(prefetch, PAUSE_MS);
}
