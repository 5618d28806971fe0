import type { Conversion } from "../generated-format.js";
import { copyJson } from "../../json/json.js";
import { preview } from "../../json/describe-value.js";
import { Refusal } from "../refusal.js";
import { atPointer } from "../../json/json-pointer.js";
import type { SchemaObject, Schema } from "../../schema/schema-object.js";
import type { SchemaGraph } from "../../schema/schema-graph.js";
import { nodesLeadingTo, ValueWalk } from "./value-walk.js";

/** Parsing digits takes more than linear time. */
const MAX_DIGITS = 10_000;

/** For each conversion: what it expects, and how it is made. The schema has checked the value's type. */
const CONVERSIONS: Record<Conversion, readonly [expected: string, convert: (value: never) => unknown]> = {
  date: ["a date that exists, without a leap second", dateOf],
  url: ["an absolute URL", (text: string) => new URL(text)],
  bigint: [
    `a whole number of at most ${MAX_DIGITS} digits`,
    (value: string | number) => (String(value).length > MAX_DIGITS ? undefined : BigInt(value)),
  ],
  set: ["an array", (items: unknown[]) => new Set(items)],
  map: ["an object", (object: object) => new Map(Object.entries(object))],
  bytes: ["base64", bytesOf],
  buffer: ["base64", (text: string) => Buffer.from(text, "base64")],
};

function dateOf(text: string): Date | undefined {
  // The format also allows a space, small letters, and an offset without its colon or its minutes.
  const iso = text.toUpperCase().replace(/\s/, "T");
  const date = new Date(
    iso.replace(/(T.*[+-]\d\d):?(\d\d)?$/, (_, start: string, minutes = "00") => `${start}:${minutes}`),
  );
  return Number.isNaN(date.getTime()) ? undefined : date;
}

function bytesOf(base64: string): Uint8Array {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** Makes the function that converts a valid JSON value to the method's types, in a copy. It may return a `Refusal`. */
export function converter(
  graph: SchemaGraph,
  byPointer: Readonly<Record<string, Conversion>>,
): (value: unknown) => unknown {
  const conversions = new Map(
    Object.entries(byPointer).map(([pointer, kind]) => [atPointer(graph.root, pointer), kind]),
  );
  const nodes = nodesLeadingTo(graph, (node) => conversions.has(node));
  return (value) => {
    try {
      return new ConvertingWalk(graph, nodes, conversions).visit(graph.root, copyJson(value));
    } catch (thrown) {
      if (thrown instanceof Refusal) return thrown;
      throw thrown;
    }
  };
}

class ConvertingWalk extends ValueWalk {
  constructor(
    graph: SchemaGraph,
    nodes: ReadonlySet<Schema>,
    private readonly conversions: ReadonlyMap<unknown, Conversion>,
  ) {
    super(graph, nodes);
  }

  /** The generator refuses a union whose members overlap and convert differently. */
  protected follow(accepting: Schema[]): Schema | undefined {
    return accepting[0];
  }

  protected leave(node: SchemaObject, value: unknown): unknown {
    const conversion = this.conversions.get(node);
    if (conversion === undefined) return value;
    const [expected, convert] = CONVERSIONS[conversion];
    try {
      const converted = convert(value as never);
      if (converted !== undefined) return converted;
    } catch {
      // The refusal below says more than the platform's message.
    }
    throw new Refusal(`expected ${expected}; got ${preview(value)}`, this.path);
  }
}
