import type { ToolboxSchemas } from "../src/arguments/generated-format.js";
import type { ExecutableTool } from "../src/call/call.js";
import { checkParameterOrder, notReady, toExecutable } from "./generated-tool.js";
import { markCounter, marksOf } from "./marks.js";

/** The tools of a class, without an instance. */
export type Prepared = readonly (readonly [method: string, tool: Omit<ExecutableTool, "invoke">])[];

/**
 * A base class's constructor may register `this` before the standard decorators of a subclass have left their
 * marks. Those options, `needsApproval` above all, must hold from then on.
 */
export function keptCurrent(prototype: object, schemas: ToolboxSchemas, owner: string): () => Prepared {
  const count = markCounter(prototype);
  let prepared = prepare(prototype, schemas, owner);
  let seen = count();
  return () => {
    if (seen !== count()) [prepared, seen] = [prepare(prototype, schemas, owner), count()];
    return prepared;
  };
}

/** One method of one instance. */
export class MethodTool implements ExecutableTool {
  readonly definition: ExecutableTool["definition"];
  readonly parser: ExecutableTool["parser"];
  readonly bind: ExecutableTool["bind"];
  readonly hide: ExecutableTool["hide"];
  private readonly method: string;

  constructor(
    private readonly instance: object,
    private readonly prepared: () => Prepared,
    private readonly index: number,
  ) {
    const [method, tool] = prepared()[index] as Prepared[number];
    this.method = method;
    this.definition = tool.definition;
    this.parser = tool.parser;
    this.bind = tool.bind;
    this.hide = tool.hide;
  }

  get options(): ExecutableTool["options"] {
    return (this.prepared()[this.index] as Prepared[number])[1].options;
  }

  /** The method is looked up on each call, so that an override, a wrapper or a test's spy is the one that runs. */
  invoke(params: unknown[]): unknown {
    const method = (this.instance as Record<string, unknown>)[this.method] as (
      ...params: unknown[]
    ) => unknown;
    return method.apply(this.instance, params);
  }
}

/** Pairs a class's marks with its schemas. Throws if they no longer describe the same tools. */
function prepare(prototype: object, schemas: ToolboxSchemas, owner: string): Prepared {
  const stale = (what: string): Error => notReady(`The schemas of ${owner} are stale: ${what}`);
  const marks = marksOf(prototype);
  const prepared = schemas.tools.map((generated) => {
    const { method, name } = generated;
    const mark = marks.get(method);
    if (!mark) throw stale(`\`${method}\` is no longer a tool`);
    marks.delete(method);
    const markedName = mark.options.name ?? method;
    if (markedName !== name) throw stale(`tool \`${name}\` is now named \`${markedName}\``);
    for (const fn of new Set([mark.original, methodOf(prototype, method)]))
      checkParameterOrder(generated, fn, owner);
    return [method, toExecutable(generated, mark.options)] as const;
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
