import type { compile } from "./compile.js";
import { converter } from "./conversions.js";
import { copyInput } from "./copy-input.js";
import { defaultFiller } from "./defaults.js";
import { dressedIntegers } from "./exact-number.js";
import { explain } from "./explain.js";
import { feedback } from "./feedback.js";
import type { Validator } from "./generated-format.js";
import type { Repair } from "./issue.js";
import { Judge } from "./judge.js";
import type { Slip } from "./lenient-json.js";
import { collectRepairs } from "./outcome.js";
import { parseText } from "./parse-text.js";
import {
  DEFAULT_MAX_BYTES,
  DEFAULT_MAX_DEPTH,
  NO_REPAIRS,
  type Accepted,
  type ReaderSource,
  type Reading,
  type ReadSettings,
} from "./reading.js";
import { Refusal } from "./refusal.js";
import { Repairer } from "./repairer.js";
import { SchemaGraph } from "./schema-graph.js";
import { LEFT_TO_THE_LIBRARY, standardCheck } from "./standard-check.js";

/** Takes input through parse → validate → (repair → validate) → defaults → conversion. */
export class Reader {
  private readonly graph: SchemaGraph;
  private readonly validate: Validator;
  private readonly takesObject: boolean;
  private readonly fill: ((value: unknown) => void) | undefined;
  private readonly check: ((reading: Accepted) => Promise<Reading>) | undefined;
  private readonly convert: ((value: unknown) => unknown) | undefined;

  /** `compiler` is needed for a source without a validator, and throws if its schema is broken. */
  constructor(
    private readonly source: ReaderSource,
    compiler?: typeof compile,
  ) {
    const { standard } = source;
    const compiled = source.validate
      ? undefined
      : compiler?.(source.parameters, standard && LEFT_TO_THE_LIBRARY);
    const validate = source.validate ?? compiled?.validate;
    if (!validate) throw new TypeError("A schema without a validator needs the compiler");
    this.validate = validate;
    const root = compiled && !source.isGenerated ? compiled.rules : source.parameters;
    this.graph = new SchemaGraph(root, validate.formats as SchemaGraph["formats"] | undefined);
    this.takesObject = source.parameters.type === "object";
    this.fill = source.fillsDefaults === false || standard ? undefined : defaultFiller(this.graph, validate);
    this.check = standard && standardCheck(standard);
    const { conversions = {} } = source;
    this.convert = Object.keys(conversions).length > 0 ? converter(this.graph, conversions) : undefined;
  }

  /** It waits, or throws, only where another library's checks do. */
  read(input: unknown, settings: ReadSettings): Reading | Promise<Reading> {
    let reading: Reading;
    try {
      reading = this.readJson(input, settings);
    } catch (error) {
      // Raised limits let a value outgrow the stack, and a long string can do that to a pattern.
      if ((error as Error | undefined)?.name !== "RangeError") throw error;
      return refused(new Refusal("too large or nested too deeply to be checked; send less at a time"));
    }
    return reading.ok && this.check ? this.check(reading) : reading;
  }

  /** It is reached through the reader so that it loads with it. */
  readonly feedback = feedback;

  private readJson(input: unknown, settings: ReadSettings): Reading {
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
    const judge = new Judge(this.graph, mayBeRounded);
    let dressed: Set<number> | undefined;
    const isPlain = (whole: number): boolean =>
      typeof input !== "string" || !(dressed ??= dressedIntegers(input)).has(whole);
    const repairer = settings.repair && new Repairer(judge, { maxDepth, nullsOnly: !mayRepair, isPlain });
    return this.recover(judge, repairer, value, [...repairs], maxDepth);
  }

  private recover(
    judge: Judge,
    repairer: Repairer | false,
    value: unknown,
    repairs: Repair[],
    maxDepth: number,
  ): Reading {
    const { root } = this.graph;
    const outcome = repairer ? repairer.repair(root, value, this.source.soleName) : { value, notes: [] };
    if (repairer && repairer.hasRounded) judge = new Judge(this.graph, true);
    const issues = explain(judge, outcome.value);
    if (issues.length > 0) return { ok: false, issues };
    // Repair may have used one object in two places, or unpacked a string into too many levels.
    const copied = copyInput(outcome.value, Infinity, maxDepth, true);
    if (copied instanceof Refusal) return refused(copied);
    if (!judge.accepts(root, outcome.value) || !this.validate(copied.value)) {
      return refused(new Refusal("does not fit the schema"));
    }
    collectRepairs(outcome.notes, repairs);
    return this.accept(copied.value, repairs);
  }

  private accept(json: unknown, repairs: readonly Repair[]): Reading {
    this.fill?.(json);
    const value = this.convert ? this.convert(json) : json;
    return value instanceof Refusal ? refused(value) : { ok: true, json, value, repairs };
  }
}

function refused({ path, message }: Refusal): Reading {
  return { ok: false, issues: [{ path, message }] };
}

function repairOf(slip: Slip): Repair {
  return {
    kind: slip === "a repeated object" ? "repeated-object" : "syntax",
    path: [],
    message: `read past ${slip}`,
  };
}
