import type { JSX } from "solid-js";
import { t } from "../../strings/index.ts";
import { LANGUAGE_TAGS, LANGUAGES } from "../../strings/languages.ts";
import { Section } from "../../ui/Page.tsx";
import { createPreference } from "../../ui/preference.ts";
import { Choices } from "./Choices.tsx";

const CHOICES = ["auto", ...LANGUAGE_TAGS] as const;

const [language, setLanguage] = createPreference("language", CHOICES);

/** The page reads the choice as it starts, in web/build/choose-language.js. */
function choose(choice: (typeof CHOICES)[number]): void {
  setLanguage(choice);
  location.reload();
}

export function LanguageSection(): JSX.Element {
  const words = t.settings.language;
  return (
    <Section title={words.title} description={words.description}>
      <Choices label={words.title} choices={CHOICES} chosen={language()} onChoose={choose}>
        {(choice) => (
          <>
            {choice === "auto" ? words.automatic : <span lang={choice}>{LANGUAGES[choice]}</span>}
          </>
        )}
      </Choices>
    </Section>
  );
}
