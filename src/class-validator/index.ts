// The entry point `toolcrib/class-validator`. Only generated files import it.
import type { ParsedArguments, ValidArguments } from "../arguments/parsed-arguments.js";
import { Refusal, refused } from "../arguments/refusal.js";
import { cached } from "../json/cached.js";
import { copyJson } from "../json/json.js";
import type { SchemaGraph } from "../schema/schema-graph.js";
import { buildInstances } from "./build-instances.js";
import { dtoFinder, type DtoFinder } from "./find-dtos.js";
import type { DtoOptions, DtoPlan } from "./plan.js";
import { withoutClasses } from "./shown-arguments.js";
import { validateInstances } from "./validate-instances.js";

/** The check that turns valid arguments into DTO instances, and runs class-validator on them. For generated files. */
export function dtoCheck(
  options: DtoOptions,
): (valid: ValidArguments, graph: SchemaGraph) => Promise<ParsedArguments> {
  const { validator, transformer, optional } = options;
  let objects: DtoOptions["objects"] | undefined;
  const finders = new WeakMap<SchemaGraph, DtoFinder>();
  return async (valid, graph) => {
    if (optional && Object.keys(valid.json as object).length === 0) return valid;
    const plans = (objects ??= await loaded(options.objects));
    // class-transformer and the user's transforms may change what they are given.
    const plain = copyJson(valid.json);
    const dtos = cached(finders, graph, () => dtoFinder(graph, plans))(plain);
    try {
      const { value, plans: built } = buildInstances(plain, valid.value, dtos, transformer);
      const issues = validator ? await validateInstances(value, built, validator) : [];
      if (issues.length > 0) return { ok: false, issues };
      // An approver is shown the transformed value, since that is what the method gets.
      return { ...valid, value, keepsShape: true, shown: () => withoutClasses(value, built) };
    } catch (thrown) {
      if (thrown instanceof Refusal) return refused(thrown);
      throw thrown;
    }
  };
}

/** The plans, once the modules of their classes are loaded. */
async function loaded(objects: DtoOptions["objects"]): Promise<DtoOptions["objects"]> {
  async function withClass<Holder extends Pick<DtoPlan, "class">>(holder: Holder): Promise<Holder> {
    const Class = await holder.class?.();
    return Class ? { ...holder, class: () => Class } : holder;
  }
  const entries = Object.entries(objects).map(async ([pointer, plan]) => {
    const parts = plan.parts && (await Promise.all(plan.parts.map(withClass)));
    return [pointer, { ...(await withClass(plan)), ...(parts && { parts }) }] as const;
  });
  return Object.fromEntries(await Promise.all(entries));
}
