import { SchemaGraph } from "../schema/schema-graph.js";
import { load, loaded } from "./on-demand.js";
import { readInput, type Input } from "./parse/read-input.js";
import type { ArgumentSchema, ParsedArguments, ParseSettings } from "./parsed-arguments.js";
import { Refusal, refused } from "./refusal.js";
import { findLeakedMarkup } from "./repair/rules/leaked-markup.js";
import type { OpenSpelling } from "./repair/rules/open-spelling.js";
import { openWrapperFinder, unwrapRoot } from "./repair/rules/open-wrapper.js";
import { converter } from "./validate/conversions.js";
import { defaultFiller } from "./validate/defaults.js";
import { checkedSchemaOf } from "./validate/checked-schema.js";
import { validatorOf, type CompiledSchema } from "./validate/validator.js";

/** Takes input through parse → validate → (repair → validate) → defaults → conversion → the schema's own check. */
export class ArgumentParser {
  private readonly graph: SchemaGraph;
  private readonly isValid: (value: unknown) => boolean;
  private readonly findOpenWrapper: ReturnType<typeof openWrapperFinder>;
  private readonly openSpelling: OpenSpelling | undefined;
  private readonly fillDefaults: ReturnType<typeof defaultFiller>;
  private readonly convert: ReturnType<typeof converter> | undefined;
  private readonly check: ArgumentSchema["check"];

  /** A schema without a validator needs the compiler loaded. Throws if it is malformed, or no value can satisfy it. */
  constructor(private readonly schema: ArgumentSchema) {
    const { fillsDefaults = true, conversions = {} } = schema;
    const compiled = compiledFormOf(schema);
    this.graph = new SchemaGraph(compiled.root, compiled.formats);
    const handWritten = schema.validate ? undefined : loaded.compiler;
    handWritten?.assertSatisfiable(this.graph);
    this.isValid = validatorOf(compiled, this.graph);
    this.findOpenWrapper = openWrapperFinder(this.graph);
    this.openSpelling = handWritten?.openSpelling(this.graph);
    this.fillDefaults = fillsDefaults ? defaultFiller(this.graph, this.isValid) : undefined;
    this.convert = Object.keys(conversions).length > 0 ? converter(this.graph, conversions) : undefined;
    this.check = schema.check;
  }

  /** It gives a promise, and may reject, only if the schema has a check of its own or repair has yet to be loaded. */
  parse(input: unknown, settings: ParseSettings): ParsedArguments | Promise<ParsedArguments> {
    let parsed: ParsedArguments | undefined;
    try {
      parsed = this.parseJson(input, settings);
    } catch (error) {
      // Raised limits let a value outgrow the stack, and a long string can do that to a pattern.
      if ((error as Error | undefined)?.name !== "RangeError") throw error;
      return refused(new Refusal("too large or nested too deeply to be checked; send less at a time"));
    }
    if (!parsed) return load("repairInput").then(() => this.parse(input, settings));
    return parsed.ok && this.check ? this.check(parsed, this.graph) : parsed;
  }

  /** Gives `undefined` if the input needs repair, which is not loaded. */
  private parseJson(given: unknown, settings: ParseSettings): ParsedArguments | undefined {
    const read = readInput(given, settings, this.schema.parameters.type === "object");
    if (read instanceof Refusal) return refused(read);
    let input = this.findOpenWrapper && settings.repair === true ? unwrapRoot(read, this.graph) : read;
    if (this.openSpelling && settings.repair === true) input = this.openSpelling.repair(input);

    if (input.mayBeRounded || input.hasLongInteger || !this.isValid(input.value)) {
      if (!loaded.repairInput) return undefined;
      const repaired = loaded.repairInput(input, this.graph, settings, this.schema.soleName);
      if ("issues" in repaired) {
        // Leaked markup explains a missing parameter better than the schema can.
        const leak = this.findLeak(input, settings);
        return leak ? refused(leak) : repaired;
      }
      if (!this.isValid(repaired.value)) return refused(new Refusal("does not fit the schema"));
      input = repaired;
    }

    // Three kinds of valid input are still not what the model meant.
    const slip = settings.isValue
      ? undefined
      : (this.findOpenWrapper?.(input) ?? this.openSpelling?.findRefusal(input));
    const refusal = slip ?? this.findLeak(input, settings);
    if (refusal) return refused(refusal);

    const { value: json, repairs } = input;
    this.fillDefaults?.(json);
    const value = this.convert ? this.convert(json) : json;
    return value instanceof Refusal ? refused(value) : { ok: true, json, value, repairs };
  }

  private findLeak({ text, value }: Input, { isValue }: ParseSettings): Refusal | undefined {
    const mayHoldMarkup = text === undefined || text.includes("<") || text.includes("\\u003");
    return mayHoldMarkup && !isValue ? findLeakedMarkup(this.graph, value) : undefined;
  }
}

function compiledFormOf(schema: ArgumentSchema): CompiledSchema {
  const { validate, isGenerated, isRemote } = schema;
  const parameters = checkedSchemaOf(schema);
  if (validate) return { root: parameters, validate, formats: validate.formats as CompiledSchema["formats"] };
  if (!loaded.compiler) throw new TypeError("A schema without a validator needs the compiler");
  const compiled = loaded.compiler.compile(parameters, { foreignPatterns: isRemote });
  // Conversions point into a generated schema as it is written.
  return isGenerated ? { ...compiled, root: parameters } : compiled;
}
