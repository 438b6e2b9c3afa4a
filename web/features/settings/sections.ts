import type { Component } from "solid-js";
import { BackupSection } from "../backup/BackupSection.tsx";
import { CapsSection } from "../caps/CapsSection.tsx";
import { ScreenshotSection } from "../attachments/ScreenshotSection.tsx";
import { NotificationSection } from "../notifications/NotificationSection.tsx";
import { RulesSection } from "../permissions/RulesSection.tsx";
import { InstallSection } from "../pwa/InstallSection.tsx";
import { StorageSection } from "../pwa/StorageSection.tsx";
import { PythonSection } from "../python/PythonSection.tsx";
import { ContainerSection } from "../runtimes/ContainerSection.tsx";
import { WebSection } from "../web/WebSection.tsx";
import { LanguageSection } from "./LanguageSection.tsx";
import { ThemeSection } from "./ThemeSection.tsx";

/** The settings page, from top to bottom. Each draws one `Section`. */
export const sections: Component[] = [
  ThemeSection,
  LanguageSection,
  NotificationSection,
  ContainerSection,
  PythonSection,
  WebSection,
  CapsSection,
  RulesSection,
  ScreenshotSection,
  StorageSection,
  BackupSection,
  InstallSection,
];
