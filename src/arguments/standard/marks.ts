import { subschemasByPointer } from "../../schema/subschemas.js";
import type { Conversion, GeneratedInput } from "../generated-format.js";

/** A JSON Schema whose nodes hold their own `conversions` and `unchecked` keywords, so that they can still be moved. */
export interface MarkedSchema {
  [keyword: string]: unknown;
  properties?: Record<string, MarkedSchema>;
  required?: string[];
  $defs?: Record<string, MarkedSchema>;
  $ref?: string;
  $convert?: Conversion;
  $unchecked?: readonly string[];
}

/** Takes the marks off a schema, in place, and lists them by JSON Pointer. */
export function takeMarks(parameters: MarkedSchema): Required<Omit<GeneratedInput, "validate">> {
  const conversions: Record<string, Conversion> = {};
  const unchecked: Record<string, readonly string[]> = {};
  for (const [pointer, node] of subschemasByPointer(parameters)) {
    if (node.$convert) conversions[pointer] = node.$convert;
    if (node.$unchecked?.length) unchecked[pointer] = node.$unchecked;
    delete node.$convert;
    delete node.$unchecked;
  }
  return { parameters, conversions, unchecked };
}
