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
  const isComplete = given.keepsShape && approved === undefined;
  const args = isComplete ? given : await pinnedDefaults(parser, given, limits, approved);
  return { args, shown: args.keepsShape ? outputOf(args) : args.json };
}

/** The same arguments with their defaults written into `json`, so that parsing that again gives them again. */
export async function pinnedDefaults(
  parser: ArgumentParser,
  given: ValidArguments,
  limits: Limits | undefined,
  approved?: unknown,
): Promise<ValidArguments> {
  if (given.value === given.json) return given;
  const pin = async (args: ValidArguments, filled: unknown): Promise<ValidArguments | undefined> => {
    const json = copyJson(args.json);
    fillDefaults(json, filled, approved ?? filled);
    if (equalJson(json, args.json)) return undefined;
    const parsed = await parser.parse(json, { repair: false, limits, isValue: true, isExact: true });
    return parsed.ok ? { ...parsed, repairs: given.repairs } : undefined;
  };
  const sample = given.withDefaults?.();
  const early = sample === undefined ? undefined : await pin(given, sample);
  // A library that keeps its JSON Schema would give every call the value that it computed once.
  const isFresh = (args: ValidArguments): boolean =>
    equalJson(outputOf(args), outputOf(given)) || !equalJson(sample, given.withDefaults?.());
  const args = early && (approved !== undefined || isFresh(early)) ? early : given;
  const output = outputOf(args);
  const pinned = await pin(args, output);
  // A transform may have made a value of the output. It is a default only if it gives the same output again.
  return pinned && (approved !== undefined || equalJson(outputOf(pinned), output)) ? pinned : args;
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
