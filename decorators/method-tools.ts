import type { ToolboxSchemas } from "../src/arguments/generated-format.js";
import type { ExecutableTool } from "../src/call/call.js";
import { checkParameters } from "./check-parameters.js";
import { toExecutable } from "./generated-tool.js";
import { markCounter, marksOf } from "./marks.js";
import { refuseNestGuards } from "./nest-guards.js";
import { staleSchemas } from "./not-ready.js";
import { isWrittenAs } from "./parameter-names.js";

/** The tools of a class, without an instance. */
export type Prepared = readonly (readonly [method: string, tool: Omit<ExecutableTool, "invoke">])[];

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

/** The tool at `index`, on one instance. */
export function methodTool(instance: object, prepared: () => Prepared, index: number): ExecutableTool {
  const current = (): Prepared[number] => prepared()[index] as Prepared[number];
  const [method, tool] = current();
  return {
    ...tool,
    method,
    get options() {
      return current()[1].options;
    },
    // The method is looked up on each call, so that an override, a wrapper or a test's spy is the one that runs.
    invoke(params) {
      const running = Reflect.get(instance, method) as (...params: unknown[]) => unknown;
      refuseNestGuards(instance, running, tool.definition.name);
      return running.apply(instance, params);
    },
  };
}

/** Pairs a class's marks with its schemas. Throws if they no longer describe the same tools. */
function prepare(prototype: object, schemas: ToolboxSchemas, prefix: string, owner: string): Prepared {
  const stale = (reason: string): Error => staleSchemas(owner, reason);
  const marks = marksOf(prototype);
  const prepared = schemas.tools.map((generated) => {
    const { method, name } = generated;
    const mark = marks.get(method);
    if (!mark) throw stale(`\`${method}\` is no longer a tool`);
    marks.delete(method);
    const markedName = mark.options.name ?? method;
    if (markedName !== name) throw stale(`tool \`${name}\` is now named \`${markedName}\``);
    checkParameters(generated, mark.original, isWrittenAs(mark.original, method), owner);
    const running = methodOf(prototype, method);
    if (running !== mark.original) checkParameters(generated, running, false, owner);
    return [method, toExecutable(generated, { ...mark.options, name: prefix + name })] as const;
  });
  for (const method of marks.keys()) throw stale(`they lack the tool \`${method}\``);
  return prepared;
}

/** Finds a method without running a getter, which a binding decorator may have put in its place. */
function methodOf(prototype: object | null, name: string): unknown {
  if (prototype === null) return undefined;
  const own = Object.getOwnPropertyDescriptor(prototype, name);
  return own ? own.value : methodOf(Object.getPrototypeOf(prototype) as object | null, name);
}
