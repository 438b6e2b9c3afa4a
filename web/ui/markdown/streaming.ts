import { type Accessor, createContext } from "solid-js";

/** Whether the Markdown around a block is still arriving. */
export const Streaming = createContext<Accessor<boolean>>(() => false);
