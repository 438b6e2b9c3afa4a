import type { Component } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { t } from "../../strings/index.ts";

export interface TabProps {
  session: SessionSummary;
  /** A tab that was shown once stays mounted, hidden, until the conversation is left. */
  active: boolean;
}

export interface Tab {
  id: string;
  label: () => string;
  /** What it takes where the conversation runs on another device, if that is more than viewing. */
  needs?: "shell" | "home";
  load: () => Promise<{ default: Component<TabProps> }>;
}

/** The panel's tabs, from left to right. Each is loaded when it is first shown. */
export const tabs: Tab[] = [
  { id: "files", label: () => t.files.tab, load: () => import("../files/FilesTab.tsx") },
  { id: "changes", label: () => t.changes.tab, load: () => import("../changes/ChangesTab.tsx") },
  {
    id: "terminal",
    label: () => t.terminal.tab,
    needs: "shell",
    load: () => import("../terminal/TerminalTab.tsx"),
  },
  {
    id: "processes",
    label: () => t.processes.tab,
    load: () => import("../processes/ProcessesTab.tsx"),
  },
  {
    id: "subagents",
    label: () => t.control.subagents.tab,
    load: () => import("../subagents/SubagentsTab.tsx"),
  },
  {
    id: "preview",
    label: () => t.runtimes.preview.tab,
    needs: "home",
    load: () => import("../runtimes/PreviewTab.tsx"),
  },
];
