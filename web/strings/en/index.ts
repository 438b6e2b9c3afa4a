import { agents } from "./agents.ts";
import { benchmarks } from "./benchmarks.ts";
import { bundles } from "./bundles.ts";
import { changes } from "./changes.ts";
import { chat } from "./chat.ts";
import { common } from "./common.ts";
import { composer } from "./composer.ts";
import { conflicts } from "./conflicts.ts";
import { content } from "./content.ts";
import { control } from "./control.ts";
import { conversations } from "./conversations.ts";
import { devices } from "./devices.ts";
import { corrections } from "./corrections.ts";
import { elsewhere } from "./elsewhere.ts";
import { engine } from "./engine.ts";
import { failures } from "./failures.ts";
import { files } from "./files.ts";
import { handover } from "./handover.ts";
import { hooks } from "./hooks.ts";
import { backup, imports } from "./imports.ts";
import { onDevice, signIn } from "./keyless.ts";
import { knowledge } from "./knowledge.ts";
import { markers } from "./markers.ts";
import { mcp } from "./mcp.ts";
import { memory } from "./memory.ts";
import { models } from "./models.ts";
import { optimise } from "./optimise.ts";
import { palette } from "./palette.ts";
import { panel } from "./panel.ts";
import { processes } from "./processes.ts";
import { permissions } from "./permissions.ts";
import { pwa } from "./pwa.ts";
import { python } from "./python.ts";
import { runtimes } from "./runtimes.ts";
import { schedules } from "./schedules.ts";
import { settings } from "./settings.ts";
import { shell } from "./shell.ts";
import { skills } from "./skills.ts";
import { sync } from "./sync.ts";
import { terminal } from "./terminal.ts";
import { traces, usage } from "./traces.ts";
import { transcript } from "./transcript.ts";
import { web } from "./web.ts";
import { welcome } from "./welcome.ts";
import { workspaces } from "./workspaces.ts";

export const en = {
  agents,
  benchmarks,
  bundles,
  changes,
  chat,
  common,
  composer,
  conflicts,
  content,
  control,
  conversations,
  devices,
  corrections,
  elsewhere,
  engine,
  failures,
  files,
  handover,
  hooks,
  imports,
  backup,
  knowledge,
  onDevice,
  signIn,
  markers,
  mcp,
  memory,
  models,
  optimise,
  palette,
  panel,
  processes,
  permissions,
  pwa,
  python,
  runtimes,
  schedules,
  settings,
  shell,
  skills,
  sync,
  terminal,
  traces,
  transcript,
  usage,
  web,
  welcome,
  workspaces,
};

/** The shape that every language's catalogue has. Text with values in it is a function. */
export type Catalogue = typeof en;
