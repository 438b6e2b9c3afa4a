import Monitor from "lucide-solid/icons/monitor";
import Moon from "lucide-solid/icons/moon";
import Sun from "lucide-solid/icons/sun";
import type { JSX } from "solid-js";
import { Dynamic } from "solid-js/web";
import { t } from "../../strings/index.ts";
import { Section } from "../../ui/Page.tsx";
import { setTheme, theme, THEMES } from "../../ui/theme.ts";
import { Choices } from "./Choices.tsx";

const ICONS = { system: Monitor, light: Sun, dark: Moon };

export function ThemeSection(): JSX.Element {
  return (
    <Section title={t.settings.theme.title} description={t.settings.theme.description}>
      <Choices label={t.settings.theme.title} choices={THEMES} chosen={theme()} onChoose={setTheme}>
        {(choice) => (
          <>
            <Dynamic component={ICONS[choice]} />
            {t.settings.theme.names[choice]}
          </>
        )}
      </Choices>
    </Section>
  );
}
