import { findValue } from "../../json/find-value.js";
import { SchemaInterpreter } from "../../schema/interpreter.js";
import type { SchemaGraph } from "../../schema/schema-graph.js";
import { explain, refuse } from "../feedback/explain.js";
import { inexactNumber } from "../parse/lenient-value.js";
import { valuePastLimits } from "../parse/limits.js";
import type { Input } from "../parse/read-input.js";
import { DEFAULT_MAX_DEPTH, type InvalidArguments, type ParseSettings } from "../parsed-arguments.js";
import { Refusal, refused } from "../refusal.js";
import { collectRepairs, unchanged } from "./outcome.js";
import { Repairer } from "./repairer.js";

/** Repairs invalid input as far as the settings allow. Gives the repaired input, or the problems that remain. */
export function repairInput(
  input: Input,
  graph: SchemaGraph,
  { repair, limits }: ParseSettings,
  soleName: string | undefined,
): Input | InvalidArguments {
  const maxDepth = limits?.maxDepth ?? DEFAULT_MAX_DEPTH;
  let interpreter = new SchemaInterpreter(graph, input.mayBeRounded);
  let outcome = unchanged(input.value);
  try {
    if (repair) {
      const settings = { maxDepth, nullsOnly: repair === "nulls", soleName, text: input.text };
      const repairer = new Repairer(interpreter, settings);
      outcome = repairer.repair(graph.root, input.value);
      if (repairer.hasRounded) interpreter = new SchemaInterpreter(graph, true);
    }
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return { ok: false, issues: [...refused(thrown).issues, ...explain(interpreter, input.value)] };
  }

  const long = findValue(outcome.value, (value) => typeof value === "bigint" && String(value));
  if (long) return refused(inexactNumber(long.result, long.path));
  const refusal = refuse(interpreter, outcome.value);
  if (refusal.issues.length > 0) return refusal;
  if (!interpreter.accepts(graph.root, outcome.value)) return refused(new Refusal("does not fit the schema"));
  // Repair may have unpacked a string into too many levels.
  const tooDeep = valuePastLimits(outcome.value, Infinity, maxDepth);
  if (tooDeep) return refused(tooDeep);
  return { ...input, value: outcome.value, repairs: collectRepairs(outcome.notes, [...input.repairs]) };
}
