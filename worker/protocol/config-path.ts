export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value of a nested key, such as `["model", "temperature"]`. */
export function valueAt(data: unknown, path: readonly string[]): unknown {
  return path.reduce((outer, key) => (isRecord(outer) ? outer[key] : undefined), data);
}

/** People write a list of names without its brackets: `disabled: edit_file, write_file`. */
export function asList(written: unknown): unknown {
  return typeof written === "string" ? written.split(/[\s,]+/).filter(Boolean) : written;
}

/** Older YAML has `yes` and `off` for these. Anything else comes back as it is. */
export function asBoolean(written: unknown): unknown {
  if (typeof written !== "string" || !/^(true|yes|on|false|no|off)$/i.test(written)) return written;
  return /^(true|yes|on)$/i.test(written);
}
