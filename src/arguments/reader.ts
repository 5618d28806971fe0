import { converter } from "./conversions.js";
import { copyInput } from "./copy-input.js";
import { defaultFiller } from "./defaults.js";
import { explain } from "./explain.js";
import type { GeneratedInput, Validator } from "./generated-format.js";
import type { Issue, Limits, Repair } from "./issue.js";
import { copyJson } from "./json.js";
import { Judge } from "./judge.js";
import type { Slip } from "./lenient-json.js";
import { DEFAULT_MAX_BYTES, DEFAULT_MAX_DEPTH } from "./limits.js";
import { collectRepairs } from "./outcome.js";
import { parseText } from "./parse-text.js";
import { Refusal } from "./refusal.js";
import { Repairer } from "./repairer.js";
import type { Schema } from "./rules.js";
import { SchemaGraph } from "./schema-graph.js";
import { issuesOf, type StandardSchema } from "./standard-schema.js";

/** What to read input against. */
export interface ReaderSource extends GeneratedInput {
  /** Whether `parameters` came from our generator, and so needs no normalizing. */
  readonly isGenerated?: boolean;
  /** A schema of another library, whose own checks, defaults and transforms run last. */
  readonly standard?: StandardSchema;
  readonly fillsDefaults?: boolean;
  /** The name of the parameter that the whole value stands for. */
  readonly soleName?: string | undefined;
}

export interface ReadSettings {
  /** `"nulls"` permits one repair only: `null` for an absent optional property. */
  readonly repair: boolean | "nulls";
  readonly limits?: Limits | undefined;
  /** Whether a string is a value like any other, rather than JSON text. */
  readonly isValue?: boolean;
  /** Whether the numbers in a value are known not to have been rounded. */
  readonly isExact?: boolean;
}

export interface Accepted {
  readonly ok: true;
  /** The valid JSON value. It shares nothing with the input. */
  readonly json: unknown;
  /** What the tool gets: `json` itself, unless something in it was converted. */
  readonly value: unknown;
  readonly repairs: readonly Repair[];
}

export type Reading = Accepted | { readonly ok: false; readonly issues: readonly Issue[] };

export const NO_REPAIRS: readonly Repair[] = /* @__PURE__ */ Object.freeze([]);

/** A reader for the source. It waits for ajv's compiler only if there is no validator, and rejects if the schema is broken. */
export function createReader(source: ReaderSource): Reader | Promise<Reader> {
  if (source.validate) return new Reader(source, source.parameters, source.validate);
  return import("./compile.js").then(({ compile }) => {
    // Another library checks formats itself, and its idea of one may differ from ajv-formats'.
    const { rules, validate } = compile(source.parameters, !source.standard);
    return new Reader(source, source.isGenerated ? source.parameters : rules, validate);
  });
}

/** Takes input through parse → validate → (repair → validate) → defaults → conversion. */
export class Reader {
  private readonly graph: SchemaGraph;
  private readonly takesObject: boolean;
  private readonly fill: ((value: unknown) => void) | undefined;
  private readonly convert: ((value: unknown) => unknown) | undefined;

  constructor(
    private readonly source: ReaderSource,
    root: Schema,
    private readonly validate: Validator,
  ) {
    this.graph = new SchemaGraph(root, validate.formats as SchemaGraph["formats"] | undefined);
    this.takesObject = source.parameters.type === "object";
    // Another library's default may be computed anew for each call, which its JSON Schema cannot show.
    const fills = source.fillsDefaults !== false && !source.standard;
    this.fill = fills ? defaultFiller(this.graph, validate) : undefined;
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
    return reading.ok && this.source.standard ? readStandard(this.source.standard, reading) : reading;
  }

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
      );
      if (copied instanceof Refusal) return refused(copied);
      value = copied.value;
      mayBeRounded = copied.mayBeRounded && !settings.isExact;
    }
    if (value === null && mayRepair && this.takesObject) {
      value = {};
      repairs = [...repairs, { kind: "empty-arguments", path: [], message: "read nothing as {}" }];
    }

    if (!mayBeRounded && this.validate(value)) return this.accept(value, repairs);
    return this.recover(new Judge(this.graph, mayBeRounded), value, [...repairs], settings.repair, maxDepth);
  }

  private recover(
    judge: Judge,
    value: unknown,
    repairs: Repair[],
    repair: ReadSettings["repair"],
    maxDepth: number,
  ): Reading {
    const { root } = this.graph;
    const repairer = repair && new Repairer(judge, { maxDepth, nullsOnly: repair === "nulls" });
    const outcome = repairer ? repairer.repair(root, value, this.source.soleName) : { value, notes: [] };
    const issues = explain(judge, outcome.value);
    if (issues.length > 0) return { ok: false, issues };
    // Repair may have used one object in two places, or unpacked a string into too many levels.
    const copied = copyInput(outcome.value, Infinity, maxDepth);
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

async function readStandard(schema: StandardSchema, reading: Accepted): Promise<Reading> {
  const result = await schema["~standard"].validate(copyJson(reading.json));
  return result.issues ? { ok: false, issues: issuesOf(result.issues) } : { ...reading, value: result.value };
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
