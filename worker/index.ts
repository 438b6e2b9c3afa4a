// The engine as the runner and the SDK use it.
export { systemClock } from "./clock.ts";
export { imageHeader, prepareImage } from "./compose/images.ts";
export type { Feature, FeatureHost } from "./feature.ts";
export { titles } from "./features/titles/index.ts";
export { type EnginePorts, startEngine } from "./host/engine.ts";
export { HEADLESS_FEATURES } from "./host/headless.ts";
export { createStandaloneToolbox, type StandaloneToolbox } from "./host/standalone-toolbox.ts";
export type * from "./ports.ts";
export { ensureAgent, projectIds } from "./state/agent.ts";
export { CHECKOUT_FOLDERS, CheckoutFolder } from "./state/checkout.ts";
export * from "./state/layout.ts";
export { readOptionalText } from "./state/optional-text.ts";
export { ensureProject, readProjectConfig } from "./state/project-config.ts";
export { decodeLines, decodeText, encodeText } from "./state/text.ts";
export type { Tool } from "./tools/index.ts";
