// The arguments that an approver sees, and that an approved call runs with. Another library's defaults apply last,
// and one such as a random id or the time differs on each parse.
import type { ArgumentParser } from "../arguments/argument-parser.js";
import type { Limits } from "../arguments/issue.js";
import type { ValidArguments } from "../arguments/parsed-arguments.js";
import { copyJson, equalJson, setOwn } from "../json/json.js";
import { jsonFormOf } from "../output/writer.js";

type Container = Record<string, unknown>;

const isContainer = (value: unknown): value is Container => typeof value === "object" && value !== null;

/** Valid arguments, with what to show of them. */
export interface FinalArguments {
  readonly args: ValidArguments;
  /** In the shape of the definition's `parameters`, against which a policy is written, with every default. */
  readonly shown: unknown;
}

/** Fixes the defaults of valid arguments. Each takes its value in `approved`, if an approval was given for some. */
export async function finalArguments(
  parser: ArgumentParser,
  given: ValidArguments,
  limits: Limits | undefined,
  approved?: unknown,
): Promise<FinalArguments> {
  const withDefaults = async (values: unknown, filled: unknown): Promise<ValidArguments | undefined> => {
    const json = copyJson(given.json);
    fillDefaults(json, filled, values);
    if (equalJson(json, given.json)) return undefined;
    const parsed = await parser.parse(json, { repair: false, limits, isValue: true, isExact: true });
    return parsed.ok ? { ...parsed, repairs: given.repairs } : undefined;
  };

  if (given.value === given.json) return { args: given, shown: given.json };
  const output = outputOf(given);
  if (given.keepsShape) {
    const args = (await withDefaults(approved, output)) ?? given;
    return { args, shown: outputOf(args) };
  }
  // After a transform, a value of the output is a default only if it gives the same output again.
  const pinned = await withDefaults(approved ?? output, output);
  const args = pinned && (approved !== undefined || equalJson(outputOf(pinned), output)) ? pinned : given;
  return { args, shown: args.json };
}

function outputOf({ value, shown, keepsShape }: ValidArguments): unknown {
  try {
    return jsonFormOf(shown ? shown() : value);
  } catch (error) {
    // A transform may make anything.
    if (keepsShape) throw error;
    return undefined;
  }
}

/** Gives `json` each property that it lacks and that the schema has `filled` in, with its value in `values`. */
function fillDefaults(json: unknown, filled: unknown, values: unknown): void {
  if (!isContainer(json) || !isContainer(filled) || !isContainer(values)) return;
  for (const key of Object.keys(filled)) {
    if (!Object.hasOwn(values, key)) continue;
    if (Object.hasOwn(json, key)) fillDefaults(json[key], filled[key], values[key]);
    else if (!Array.isArray(json)) setOwn(json, key, values[key]);
  }
}
