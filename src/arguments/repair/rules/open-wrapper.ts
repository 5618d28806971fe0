// An open schema accepts `{"arguments": {"term": "x"}}`, since it allows any key. The tool would run on its defaults.
import { quote } from "../../../json/describe-value.js";
import { isObject } from "../../../json/json.js";
import { fold } from "../../../json/spelling.js";
import type { SchemaGraph } from "../../../schema/schema-graph.js";
import type { Schema, SchemaObject } from "../../../schema/schema-object.js";
import type { Repair } from "../../issue.js";
import { decodeString } from "../../parse/decode-string.js";
import type { Input } from "../../parse/read-input.js";
import { DEFAULT_MAX_DEPTH } from "../../parsed-arguments.js";
import { Refusal } from "../../refusal.js";
import { nodesLeadingTo, ValueWalk } from "../../validate/value-walk.js";
import { isWrapperName, mayBeProperty, WRAPPER_WORD } from "./wrapper-key.js";

type Members = Record<string, unknown>;

/** The input without such a wrapper at its root, if the wrapper has one of the usual names. */
export function unwrapRoot(input: Input, graph: SchemaGraph): Input {
  const key = loneKey(input.value) ?? "";
  const object = input.value as Members;
  if (!isWrapperName(key) || !wrapsProperties(graph, graph.root, object, key)) return input;
  if (mayBeProperty(graph, graph.root, key, object[key])) return input;
  const repair: Repair = { kind: "wrapper-key", path: [], message: `removed the wrapper ${quote(key)}` };
  return unwrapRoot({ ...input, value: object[key], repairs: [...input.repairs, repair] }, graph);
}

/** Makes the function that refuses a valid value with such a wrapper at any depth. A closed schema needs none. */
export function openWrapperFinder(graph: SchemaGraph): ((input: Input) => Refusal | undefined) | undefined {
  const nodes = nodesLeadingTo(
    graph,
    (node) => node.properties !== undefined && node.additionalProperties !== false,
  );
  if (nodes.size === 0) return undefined;
  return ({ value, text }) => {
    const keys = isObject(value) ? Object.keys(value) : [];
    // Arguments without any declared property may have a wrapper of any name.
    const isForeign = keys.every((key) => !graph.knowsKey(graph.root, key));
    const key = keys.find((each) => isForeign && wrapsProperties(graph, graph.root, value as Members, each));
    if (key !== undefined) return refusal(key, []);
    // Otherwise only the usual wrapper names count. Most texts hold none, and need no walk.
    if (text !== undefined && !WRAPPER_WORD.test(text)) return undefined;
    const walk = new WrapperWalk(graph, nodes);
    walk.visit(graph.root, value);
    return walk.found;
  };
}

function loneKey(value: unknown): string | undefined {
  const keys = isObject(value) ? Object.keys(value) : [];
  return keys.length === 1 ? keys[0] : undefined;
}

/** Whether the schema does not declare `key`, but does declare what is inside it and not beside it. */
function wrapsProperties(graph: SchemaGraph, schema: Schema, object: Members, key: string): boolean {
  if (graph.isRecord(schema) || graph.knowsKey(schema, key) || graph.requires(schema, key)) return false;
  const value = object[key];
  const decoded = typeof value === "string" ? decodeString(value, DEFAULT_MAX_DEPTH) : { value };
  const names = graph.possibleKeys(schema).filter((name) => !Object.hasOwn(object, name));
  // Broken JSON shows its keys only as text.
  if (decoded instanceof Refusal) {
    const [, firstKey = ""] = /^\s*\{\s*["']([^"']*)["']\s*:/.exec(String(value)) ?? [];
    return names.some(
      (name) => name === firstKey || (isWrapperName(key) && String(value).includes(`"${name}"`)),
    );
  }
  const inner: unknown = isWrapperName(key) && Array.isArray(value) ? value[0] : decoded?.value;
  if (!isObject(inner)) return false;
  const keys = Object.keys(inner);
  const folded = new Set(names.map(fold));
  const isDeclared = (name: string): boolean => folded.has(fold(name));
  // GeoJSON, JSON Schema and events have keys of these names, which may hold a declared name by chance.
  if (!isWrapperName(key) || key === "properties" || key === "payload")
    return keys.length > 0 && keys.every(isDeclared);
  const next = loneKey(inner) ?? "";
  return keys.some(isDeclared) || (isWrapperName(next) && wrapsProperties(graph, schema, inner, next));
}

function refusal(key: string, path: Refusal["path"]): Refusal {
  return new Refusal(`unknown property; send what it holds directly, without ${quote(key)} around it`, [
    ...path,
    key,
  ]);
}

class WrapperWalk extends ValueWalk {
  found: Refusal | undefined;
  /** The objects already checked, by the outermost schema that describes them. */
  private readonly checked = new Set<unknown>();

  override visit(schema: Schema | undefined, value: unknown): unknown {
    if (schema && isObject(value) && !this.checked.has(value)) {
      this.checked.add(value);
      const key = Object.keys(value).find(
        (each) => isWrapperName(each) && wrapsProperties(this.graph, schema, value, each),
      );
      if (key !== undefined) this.found ??= refusal(key, this.path);
    }
    return super.visit(schema, value);
  }

  protected follow(accepting: Schema[]): Schema | undefined {
    return accepting[0];
  }

  protected leave(_node: SchemaObject, value: unknown): unknown {
    return value;
  }
}
