// Finds the secrets that are written out in an MCP server's entry.
import { isRecord } from "../protocol/config-path.ts";
import { hasReference } from "./mcp-references.ts";

const ADDRESS_KEYS = ["command", "url", "serverUrl", "httpUrl"];
const SECRET_NAME =
  /key|token|secret|passw|credential|cookie|authorization|(^|[_-])(auth|pat|pass)$/i;
const PLAIN_HEADER = /^(accept|content-type|user-agent)$/i;
/** In a URL, a connection string or an argument. Each has what goes before, a name and the value. */
const EMBEDDED = [
  /(\b(Bearer) )([^\s"']+)/g,
  /((?:^|[?&\s])-{0,2}([\w-]{1,64})=)([^\s&#]+)/g,
  /(:\/\/[^\s:/@]+:())([^\s/@]+)(?=@)/g,
];

export function isServer(value: unknown): boolean {
  return isRecord(value) && ADDRESS_KEYS.some((key) => key in value && !isRecord(value[key]));
}

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) || name.startsWith("Bearer");
}

/** The entry with `${input:NAME}` in the place of each secret, and their values by those names. */
export function extractSecrets(written: unknown): {
  entry: unknown;
  values: Record<string, string>;
} {
  const values = new Map<string, string>();
  if (!isRecord(written)) return { entry: written, values: {} };
  const whole = JSON.stringify(written);

  function hide(label: string, value: string): string {
    if (value === "" || hasReference(value)) return value;
    const base = label.replace(/^-+/, "").replace(/[^\w.-]/g, "_");
    const isTaken = (name: string): boolean =>
      (values.get(name) ?? value) !== value || whole.includes(`:${name}}`);
    let name = base;
    for (let count = 2; isTaken(name); count++) name = `${base}-${count}`;
    values.set(name, value);
    return `\${input:${name}}`;
  }

  function hideWithin(value: unknown): unknown {
    if (typeof value !== "string") return value;
    return EMBEDDED.reduce(
      (text, pattern) =>
        text.replace(pattern, (found, before: string, name: string, secret: string) =>
          name === "" || isSecretName(name) ? before + hide(name || "password", secret) : found,
        ),
      value,
    );
  }

  function hideNamed(map: Record<string, unknown>, isSecret: (name: string) => boolean): object {
    return Object.fromEntries(
      Object.entries(map).map(([name, value]) => [
        name,
        typeof value === "string" && isSecret(name) ? hide(name, value) : hideWithin(value),
      ]),
    );
  }

  function hideArgument(argument: unknown, index: number, all: unknown[]): unknown {
    const option = all[index - 1];
    const isValue = typeof option === "string" && /^--[\w-]+$/.test(option) && isSecretName(option);
    return isValue && typeof argument === "string" ? hide(option, argument) : hideWithin(argument);
  }

  const entries = Object.entries(written).map(([key, value]): [string, unknown] => {
    if (Array.isArray(value)) return [key, value.map(hideArgument)];
    if (!isRecord(value)) return [key, hideWithin(value)];
    return [
      key,
      hideNamed(value, key === "headers" ? (name) => !PLAIN_HEADER.test(name) : isSecretName),
    ];
  });
  return { entry: Object.fromEntries(entries), values: Object.fromEntries(values) };
}
