// Finds schemas that no value can satisfy by mistake. `false`, `not: {}` and `enum: []` are meant, and do not count.
// The search is not complete: it never reports a schema that can be satisfied, but it may miss one that cannot.
import { cached } from "../json/cached.js";
import { shorten } from "../json/shorten.js";
import { SchemaInterpreter } from "./interpreter.js";
import { unionsOf, type SchemaGraph } from "./schema-graph.js";
import {
  allowsType,
  declared,
  itemSchema,
  ownLiterals,
  type Schema,
  type SchemaObject,
} from "./schema-object.js";

/** Why no value fits a schema. `path` leads to the required property or item at fault. */
export interface Contradiction {
  readonly path: readonly (string | number)[];
  readonly reason: string;
}

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];
const COUNTS = {
  string: ["minLength", "maxLength"],
  array: ["minItems", "maxItems"],
  object: ["minProperties", "maxProperties"],
} as const;

/** Finds contradictions in the parts of one schema, and remembers them. */
export class ContradictionFinder {
  private readonly known = new Map<Schema, Contradiction | null>();
  private readonly interpreter: SchemaInterpreter;

  constructor(private readonly graph: SchemaGraph) {
    this.interpreter = new SchemaInterpreter(graph);
  }

  /** Why no value fits `schema`, if that can be shown. */
  find(schema: Schema): Contradiction | undefined {
    const found = cached(this.known, schema, () => {
      // A recursive schema counts as satisfiable while it is being searched.
      this.known.set(schema, null);
      return this.search(schema) ?? null;
    });
    return found ?? undefined;
  }

  private search(schema: Schema): Contradiction | undefined {
    const parts = this.graph.parts(schema);
    const listed = parts.map(ownLiterals).find((values) => values?.length);
    if (listed) {
      if (listed.some((value) => this.interpreter.accepts(schema, value))) return undefined;
      return because(`it lists ${shorten(JSON.stringify(listed), 100)}, which its other keywords refuse`);
    }
    const types = TYPES.filter((type) =>
      parts.every((part) => allowsType(part, type) || (type === "integer" && allowsType(part, "number"))),
    );
    if (types.length === 0) return because("its parts have no `type` in common");
    const choices = [
      types.map((type) => this.searchType(type, parts)),
      ...parts.flatMap(unionsOf).map((members) => members.map((member) => this.find(member))),
    ];
    return choices.find((alternatives) => alternatives.every(Boolean))?.[0];
  }

  private searchType(type: string, parts: readonly SchemaObject[]): Contradiction | undefined {
    if (type === "number" || type === "integer") {
      return hasNumberInRange(parts, type) ? undefined : because(`no ${type} lies between its bounds`);
    }
    if (type !== "string" && type !== "array" && type !== "object") return undefined;
    const [min, max] = COUNTS[type];
    const least = Math.max(0, ...parts.map((part) => part[min] ?? 0));
    const most = Math.min(...parts.map((part) => part[max] ?? Infinity));
    if (least > most) return because(`\`${min}\` is greater than \`${max}\``);
    if (type === "object") return this.searchRequired(parts, most);
    if (type === "string" || least === 0) return undefined;
    return this.searchMember(
      0,
      parts.flatMap((part) => itemSchema(part, 0) ?? []),
    );
  }

  private searchRequired(parts: readonly SchemaObject[], maxProperties: number): Contradiction | undefined {
    const required = new Set(parts.flatMap((part) => part.required ?? []));
    if (required.size > maxProperties) return because("it requires more properties than `maxProperties`");
    for (const key of required) {
      const schemas = parts.flatMap((part) => this.graph.propertySchemas(part, key));
      if (schemas.includes(false) && !parts.some((part) => declared(part, key) === false)) {
        return { path: [key], reason: "it is required, but its object does not allow it" };
      }
      const found = this.searchMember(key, schemas);
      if (found) return found;
    }
    return undefined;
  }

  private searchMember(key: string | number, schemas: readonly Schema[]): Contradiction | undefined {
    const found = schemas.map((schema) => this.find(schema)).find(Boolean);
    return found && { path: [key, ...found.path], reason: found.reason };
  }
}

function because(reason: string): Contradiction {
  return { path: [], reason };
}

function hasNumberInRange(parts: readonly SchemaObject[], type: "number" | "integer"): boolean {
  const least = Math.max(...parts.map((part) => part.minimum ?? -Infinity));
  const above = Math.max(...parts.map((part) => part.exclusiveMinimum ?? -Infinity));
  const most = Math.min(...parts.map((part) => part.maximum ?? Infinity));
  const below = Math.min(...parts.map((part) => part.exclusiveMaximum ?? Infinity));
  if (type === "number") return least <= most && least < below && above < most && above < below;
  return (
    Math.max(Math.ceil(least), Math.floor(above) + 1) <= Math.min(Math.floor(most), Math.ceil(below) - 1)
  );
}
