import type { ValidArguments } from "../arguments/parsed-arguments.js";
import { copyJson, equalJson, setOwn } from "../json/json.js";
import { finalArguments } from "./approval.js";
import { answerOf } from "./call-options.js";
import type { Call } from "./call.js";

type Container = Record<string, unknown>;

const isContainer = (value: unknown): value is Container => typeof value === "object" && value !== null;

/**
 * The arguments of a resumed call, with the values that were approved for its computed defaults. A default such as
 * a random id or the time differs on each parse, so the call would otherwise be pending again for ever.
 */
export async function withApprovedDefaults(call: Call, args: ValidArguments): Promise<ValidArguments> {
  const approved = answerOf(call.options)?.args;
  const first = finalArguments(args);
  if (!args.keepsShape || equalJson(first, approved)) return args;

  const parser = await call.tool.parser();
  const settings = { repair: false, limits: call.options.limits, isValue: true, isExact: true };
  // Lets a clock move on.
  await new Promise((resolve) => setTimeout(resolve, 2));
  const second = await parser.parse(args.json, settings);
  if (!second.ok) return args;
  const json = copyJson(args.json);
  fillChanging(json, first, finalArguments(second), approved);
  const filled = await parser.parse(json, settings);
  return filled.ok ? { ...filled, repairs: args.repairs } : args;
}

/** Gives `json` the approved value of each property that it lacks and that two parses filled differently. */
function fillChanging(json: unknown, first: unknown, second: unknown, approved: unknown): void {
  if (!isContainer(json) || !isContainer(first) || !isContainer(second) || !isContainer(approved)) return;
  for (const key of Object.keys(approved)) {
    if (Object.hasOwn(json, key)) fillChanging(json[key], first[key], second[key], approved[key]);
    else if (!equalJson(first[key], second[key])) setOwn(json, key, approved[key]);
  }
}
