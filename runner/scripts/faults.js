import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";

/**
 * Turns the options of `npm run faults` into the variables that the campaign reads.
 * @param {string[]} args
 * @returns {Record<string, string>}
 */
export function campaignVariables(args) {
  const { values } = parseArgs({
    args,
    options: {
      seed: { type: "string", default: String(randomInt(1, 1_000_000)) },
      rounds: { type: "string", default: "500" },
      from: { type: "string", default: "1" },
    },
  });
  const entries = Object.entries(values).map(([name, value]) => {
    if (!/^[1-9]\d{0,8}$/.test(value)) {
      throw new Error(`--${name} takes a whole number from 1 to 999999999, not "${value}".`);
    }
    return /** @type {const} */ ([`FAULTS_${name.toUpperCase()}`, value]);
  });
  return Object.fromEntries(entries);
}
