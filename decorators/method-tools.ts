import type { ToolboxSchemas } from "../src/arguments/generated-format.js";
import type { ExecutableTool } from "../src/call/call.js";
import { checkParameters } from "./check-parameters.js";
import { toExecutable } from "./generated-tool.js";
import { markCounter, marksOf, type PreparedTool } from "./marks.js";
import { refuseNestGuards } from "./nest-guards.js";
import { staleSchemas } from "./not-ready.js";
import { isWrittenAs } from "./parameter-names.js";

const KINDS = ["tool", "resource", "prompt"] as const;

type Method = (...params: unknown[]) => unknown;

/** The tools, resources and prompts of a class, without an instance. */
export type Prepared = readonly PreparedTool[];

/**
 * Prepares a class's tools, and again whenever it gains marks. A base class's constructor may register `this` before
 * the standard decorators of a subclass have run. Their options, such as `needsApproval`, must hold from then on.
 */
export function preparedTools(
  prototype: object,
  schemas: ToolboxSchemas,
  prefix: string,
  owner: string,
): () => Prepared {
  const count = markCounter(prototype);
  let prepared = prepare(prototype, schemas, prefix, owner);
  let seen = count();
  return () => {
    if (seen !== count()) [prepared, seen] = [prepare(prototype, schemas, prefix, owner), count()];
    return prepared;
  };
}

/** All tools share this getter. With one each, V8 would make them dictionaries, which slows every call. */
const OPTIONS: PropertyDescriptor = {
  enumerable: true,
  get(this: { latest(): PreparedTool }) {
    return this.latest().options;
  },
};

/** One prepared tool, on one instance. */
export function methodTool(instance: object, prepared: () => Prepared, first: PreparedTool): ExecutableTool {
  const { side, options: _, ...tool } = first;
  let [known, current] = [prepared(), first];
  let unguarded: Method | undefined;
  function latest(): PreparedTool {
    if (known === prepared()) return current;
    known = prepared();
    return (current = known.find((one) => one.method === tool.method && one.side === side) ?? first);
  }
  // The method is looked up on each call, so that an override, a wrapper or a test's spy is the one that runs.
  function invoke(params: unknown[]): unknown {
    const running = (instance as Record<string, Method>)[tool.method] as Method;
    if (running !== unguarded) refuseNestGuards(instance, running, tool.definition.name);
    unguarded = running;
    return tool.run ? tool.run(instance, params) : running.apply(instance, params);
  }
  const made: Omit<ExecutableTool, "options"> = Object.assign({ latest, invoke }, tool);
  return Object.defineProperty(made, "options", OPTIONS) as ExecutableTool;
}

/** Pairs a class's marks with its schemas. Throws if they no longer describe the same tools. */
function prepare(prototype: object, schemas: ToolboxSchemas, prefix: string, owner: string): Prepared {
  const stale = (reason: string): Error => staleSchemas(owner, reason);
  const unpaired = KINDS.map((kind) => marksOf(prototype, kind));
  const prepared = schemas.tools.flatMap((generated) => {
    const { method } = generated;
    const marks = unpaired.flatMap((byMethod) => byMethod.get(method) ?? []);
    if (marks.length === 0) throw stale(`\`${method}\` is no longer a tool`);
    for (const byMethod of unpaired) byMethod.delete(method);
    return marks.flatMap(({ kind, options, original, adapt }) => {
      const { name = method } = options;
      if (kind === "tool" && name !== generated.name)
        throw stale(`tool \`${generated.name}\` is now named \`${name}\``);
      checkParameters(generated, original, isWrittenAs(original, method), owner);
      const running = methodOf(prototype, method);
      if (running !== original) checkParameters(generated, running, false, owner);
      const tool = { ...toExecutable(generated, { ...options, name: prefix + name }), method };
      return adapt?.(tool) ?? tool;
    });
  });
  for (const byMethod of unpaired)
    for (const { kind, method } of byMethod.values()) throw stale(`they lack the ${kind} \`${method}\``);
  return prepared;
}

/** Finds a method without running a getter, which a binding decorator may have put in its place. */
function methodOf(prototype: object | null, name: string): unknown {
  if (prototype === null) return undefined;
  const own = Object.getOwnPropertyDescriptor(prototype, name);
  return own ? own.value : methodOf(Object.getPrototypeOf(prototype) as object | null, name);
}
