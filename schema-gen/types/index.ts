// Types become schemas in three stages: `origins` follows the syntax for what the checker forgets, `read` builds
// ts-json-schema-generator's model from the checker's types, and `schema` formats it and applies the `docs`.
import type { ts } from "../compiler.js";
import { describeType, type DescribedType } from "./describe-input.js";
import { describeTool, type DescribedTool, type ToolSite } from "./describe-tool.js";
import { Tracer } from "./origins/tracer.js";

export type { CheckCode } from "./dto/check-code.js";
export type { DescribedTool, DescribedType, ToolSite };

/** Turns the signatures and types of one program into JSON Schema. */
export interface Describer {
  describeTool(tool: ToolSite): DescribedTool;
  /** For `schemaOf<T>()`. The root may be any JSON value. */
  describeType(node: ts.TypeNode): DescribedType;
}

/** A describer for `program`, which must have `strictNullChecks` on. */
export function createDescriber(program: ts.Program): Describer {
  const tracer = new Tracer(program);
  return {
    describeTool: (tool) => describeTool(tracer, tool),
    describeType: (node) => describeType(tracer, node),
  };
}
