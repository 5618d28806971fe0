import { allSubschemas, mapSubschemas } from "../../../src/schema/subschemas.js";
import type { Draft } from "./model.js";

/** One part of a schema. */
export interface Part {
  /** Property names, and `[]` for the items of an array. */
  readonly path: string[];
  /** With the definitions that it uses. */
  readonly bytes: number;
}

/** The size of a schema as JSON. */
export function bytesOf(schema: Draft): number {
  return Buffer.byteLength(JSON.stringify(schema));
}

/** The largest property of a finished schema, or the innermost one in it that still makes up most of it. */
export function largestPart({ $defs = {}, ...root }: Draft): Part | undefined {
  const definition = ({ $ref }: Draft) => ($defs as Record<string, Draft>)[$ref?.split("/").at(-1) ?? ""];
  const entered = new Set<Draft>();

  function weigh(schema: Draft): number {
    const reached = new Set([schema]);
    for (const each of reached) {
      for (const target of allSubschemas(each).map(definition))
        if (target && !entered.has(target)) reached.add(target);
    }
    return [...reached].reduce((sum, each) => sum + bytesOf(each), 0);
  }

  /** The properties of a schema, also those behind references, unions and arrays. */
  function propertiesOf(schema: Draft, path: string[]): [string[], Draft][] {
    const target = definition(schema);
    const found = target && !entered.has(target) && entered.add(target) ? propertiesOf(target, path) : [];
    mapSubschemas(schema, (inner, [keyword, name = ""]) => {
      if (keyword === "properties") found.push([[...path, name], inner]);
      else found.push(...propertiesOf(inner, keyword === "anyOf" ? path : [...path, "[]"]));
    });
    return found;
  }

  function descend(schema: Draft, path: string[], threshold: number): Part | undefined {
    const [largest, ...others] = propertiesOf(schema, path)
      .map(([path, schema]) => ({ path, schema, bytes: weigh(schema) }))
      .sort((a, b) => b.bytes - a.bytes);
    if (!largest || largest.bytes < threshold) return undefined;
    // Naming the only parameter would say nothing, so there any property inside it is better.
    const next = threshold || (others.length > 0 ? 0.8 * largest.bytes : 0);
    const inner = descend(largest.schema, largest.path, next);
    return inner ?? { path: largest.path, bytes: largest.bytes };
  }

  return descend(root, [], 0);
}
