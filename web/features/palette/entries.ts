import Bot from "lucide-solid/icons/bot";
import MessageSquare from "lucide-solid/icons/message-square";
import Monitor from "lucide-solid/icons/monitor";
import Moon from "lucide-solid/icons/moon";
import PanelRight from "lucide-solid/icons/panel-right";
import SquarePen from "lucide-solid/icons/square-pen";
import Sun from "lucide-solid/icons/sun";
import { DEFAULT_AGENT, type SessionSummary } from "../../../worker/protocol/summary.ts";
import { navigation } from "../../app/navigation.ts";
import { titleOf } from "../../client/sessions.ts";
import { t } from "../../strings/index.ts";
import type { Icon } from "../../ui/icon.ts";
import { setTheme, theme, THEMES } from "../../ui/theme.ts";
import { agentHref } from "../agents/address.ts";
import { tabs as agentTabs } from "../agents/tabs.ts";
import { groupOf } from "../conversations/groups.ts";
import { closePanel, isOpen, openPanel } from "../panel/state.ts";
import { tabs as panelTabs } from "../panel/tabs.ts";
import type { Findable, Group } from "./search.ts";
import { offer } from "./state.ts";

export interface Entry extends Findable {
  icon: Icon;
  /** What choosing it does: go to a page, act, or put text in the palette's field. */
  action: { href: string } | { run: () => void } | { fill: string };
}

const RECENT = 5;
const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };

export function actions(): Group<Entry> {
  const inConversation = offer()?.context().sessionId !== undefined;
  const newChat = { label: t.shell.newChat, icon: SquarePen, action: { href: "/" } };
  const panel = {
    label: isOpen() ? t.panel.close : t.panel.open,
    icon: PanelRight,
    action: { run: isOpen() ? closePanel : () => openPanel() },
  };
  const themes = THEMES.filter((choice) => choice !== theme()).map((choice) => ({
    label: t.palette.theme(t.settings.theme.names[choice]),
    icon: THEME_ICONS[choice],
    action: { run: () => setTheme(choice) },
  }));
  const tabs = panelTabs.map(({ id, label }) => ({
    label: label(),
    detail: t.panel.label,
    icon: PanelRight,
    action: { run: () => openPanel(id) },
  }));
  const usual = [newChat, ...(inConversation ? [panel] : []), ...themes];
  const entries = [...usual, ...(inConversation ? tabs : [])];
  return { title: t.palette.actions, entries, atRest: usual.length };
}

export function conversations(sessions: SessionSummary[]): Group<Entry> {
  const now = new Date();
  const entries = sessions.map((session) => ({
    label: titleOf(session),
    detail: t.conversations.groups[groupOf(session, now)],
    icon: MessageSquare,
    action: { href: `/chat/${session.id}` },
  }));
  return { title: t.conversations.title, entries, atRest: RECENT };
}

/** With the tabs of the agent at hand. */
export function pages(): Group<Entry> {
  const agentId = offer()?.context().agentId ?? DEFAULT_AGENT;
  const entries = [
    ...navigation.map(({ href, label, icon }) => ({ label: label(), icon, action: { href } })),
    ...agentTabs.map(({ id, label }) => ({
      label: label(),
      detail: t.palette.agentTab,
      icon: Bot,
      action: { href: agentHref(agentId, id) },
    })),
  ];
  return { title: t.shell.pages, entries, atRest: navigation.length };
}
