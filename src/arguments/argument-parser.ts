import type { compile } from "./validate/compile.js";
import { converter } from "./validate/conversions.js";
import { copyInput } from "./parse/copy-input.js";
import { defaultFiller } from "./validate/defaults.js";
import { dressedIntegers } from "../json/exact-number.js";
import { explain } from "./feedback/explain.js";
import type { Validator } from "./generated-format.js";
import type { Repair } from "./issue.js";
import { SchemaInterpreter } from "../schema/interpreter.js";
import type { Slip } from "./parse/lenient-json.js";
import { collectRepairs } from "./repair/outcome.js";
import { parseText } from "./parse/parse-text.js";
import {
  DEFAULT_MAX_BYTES,
  DEFAULT_MAX_DEPTH,
  NO_REPAIRS,
  type ArgumentSchema,
  type ParsedArguments,
  type ParseSettings,
} from "./parsed-arguments.js";
import { Refusal } from "./refusal.js";
import { Repairer } from "./repair/repairer.js";
import { SchemaGraph } from "../schema/schema-graph.js";
import { LEFT_TO_THE_LIBRARY, standardCheck } from "./validate/standard-check.js";

/** Takes input through parse → validate → (repair → validate) → defaults → conversion. */
export class ArgumentParser {
  private readonly graph: SchemaGraph;
  private readonly validate: Validator;
  private readonly takesObject: boolean;
  private readonly fill: ((value: unknown) => void) | undefined;
  private readonly check: ArgumentSchema["check"];
  private readonly convert: ((value: unknown) => unknown) | undefined;

  /** `compiler` is needed for a source without a validator, and throws if its schema is broken. */
  constructor(
    private readonly source: ArgumentSchema,
    compiler?: typeof compile,
  ) {
    const { standard } = source;
    const compiled = source.validate
      ? undefined
      : compiler?.(source.parameters, standard && LEFT_TO_THE_LIBRARY);
    const validate = source.validate ?? compiled?.validate;
    if (!validate) throw new TypeError("A schema without a validator needs the compiler");
    this.validate = validate;
    const root = compiled && !source.isGenerated ? compiled.root : source.parameters;
    this.graph = new SchemaGraph(root, validate.formats as SchemaGraph["formats"] | undefined);
    this.takesObject = source.parameters.type === "object";
    this.fill = source.fillsDefaults === false || standard ? undefined : defaultFiller(this.graph, validate);
    this.check = standard ? standardCheck(standard) : source.check;
    const { conversions = {} } = source;
    this.convert = Object.keys(conversions).length > 0 ? converter(this.graph, conversions) : undefined;
  }

  /** It waits, or throws, only where another library's checks do. */
  parse(input: unknown, settings: ParseSettings): ParsedArguments | Promise<ParsedArguments> {
    let reading: ParsedArguments;
    try {
      reading = this.readJson(input, settings);
    } catch (error) {
      // Raised limits let a value outgrow the stack, and a long string can do that to a pattern.
      if ((error as Error | undefined)?.name !== "RangeError") throw error;
      return refused(new Refusal("too large or nested too deeply to be checked; send less at a time"));
    }
    return reading.ok && this.check ? this.check(reading, this.graph) : reading;
  }

  private readJson(input: unknown, settings: ParseSettings): ParsedArguments {
    const maxBytes = settings.limits?.maxBytes ?? DEFAULT_MAX_BYTES;
    const maxDepth = settings.limits?.maxDepth ?? DEFAULT_MAX_DEPTH;
    const mayRepair = settings.repair === true;
    let repairs = NO_REPAIRS;
    let value: unknown;
    let mayBeRounded = false;

    if (typeof input === "string" && !settings.isValue) {
      const parsed = parseText(input, maxBytes, maxDepth);
      if (!(parsed instanceof Refusal)) {
        value = parsed.value;
        mayBeRounded = parsed.isRounded === true;
        if (parsed.slips.length > 0) {
          if (!mayRepair) return refused(new Refusal(`not valid JSON: it has ${parsed.slips.join(", ")}`));
          repairs = parsed.slips.map(repairOf);
        }
      } else if (!parsed.cutOff || input.trim() !== "") return refused(parsed);
      else if (mayRepair && this.takesObject) value = null;
      else
        return refused(new Refusal(`expected JSON${this.takesObject ? ", such as {}" : ""}; got empty text`));
    } else {
      const copied = copyInput(
        input === undefined && this.takesObject && !settings.isValue ? {} : input,
        maxBytes,
        maxDepth,
        settings.isExact,
      );
      if (copied instanceof Refusal) return refused(copied);
      value = copied.value;
      mayBeRounded = copied.mayBeRounded;
    }
    if (value === null && mayRepair && this.takesObject) {
      value = {};
      repairs = [...repairs, { kind: "empty-arguments", path: [], message: "read nothing as {}" }];
    }

    if (!mayBeRounded && this.validate(value)) return this.accept(value, repairs);
    const interpreter = new SchemaInterpreter(this.graph, mayBeRounded);
    let dressed: Set<number> | undefined;
    const isPlain = (whole: number): boolean =>
      typeof input !== "string" || !(dressed ??= dressedIntegers(input)).has(whole);
    const repairer =
      settings.repair && new Repairer(interpreter, { maxDepth, nullsOnly: !mayRepair, isPlain });
    return this.recover(interpreter, repairer, value, [...repairs], maxDepth);
  }

  private recover(
    interpreter: SchemaInterpreter,
    repairer: Repairer | false,
    value: unknown,
    repairs: Repair[],
    maxDepth: number,
  ): ParsedArguments {
    const { root } = this.graph;
    const outcome = repairer ? repairer.repair(root, value, this.source.soleName) : { value, notes: [] };
    if (repairer && repairer.hasRounded) interpreter = new SchemaInterpreter(this.graph, true);
    const issues = explain(interpreter, outcome.value);
    if (issues.length > 0) return { ok: false, issues };
    // Repair may have used one object in two places, or unpacked a string into too many levels.
    const copied = copyInput(outcome.value, Infinity, maxDepth, true);
    if (copied instanceof Refusal) return refused(copied);
    if (!interpreter.accepts(root, outcome.value) || !this.validate(copied.value)) {
      return refused(new Refusal("does not fit the schema"));
    }
    collectRepairs(outcome.notes, repairs);
    return this.accept(copied.value, repairs);
  }

  private accept(json: unknown, repairs: readonly Repair[]): ParsedArguments {
    this.fill?.(json);
    const value = this.convert ? this.convert(json) : json;
    return value instanceof Refusal ? refused(value) : { ok: true, json, value, repairs };
  }
}

function refused({ path, message }: Refusal): ParsedArguments {
  return { ok: false, issues: [{ path, message }] };
}

function repairOf(slip: Slip): Repair {
  return {
    kind: slip === "a repeated object" ? "repeated-object" : "syntax",
    path: [],
    message: `read past ${slip}`,
  };
}
