import { quote } from "../../../json/describe-value.js";
import { isObject } from "../../../json/json.js";
import { fold } from "../../../json/spelling.js";
import type { SchemaGraph } from "../../../schema/schema-graph.js";
import { declared, isConstraining, type Schema } from "../../../schema/schema-object.js";
import { decodeString } from "../../parse/decode-string.js";
import { Refusal } from "../../refusal.js";
import { repairedThen } from "../outcome.js";
import type { ValueRule } from "../rule.js";

/** Words that only say "the arguments". Any other key, such as `exclude`, may change what its value means. */
export const WRAPPER_WORD = /arg(?:ument)?s|inputs?|param(?:eter)?s|properties|payload/i;
const WRAPPER_NAME = /* @__PURE__ */ new RegExp(
  `^_*(?:(?:kw|raw|tool|function|func|call|action|json)[_-]?)?(?:${WRAPPER_WORD.source})$`,
  "i",
);

/** These say no more than that either, but are too common as keys to count against arguments that are valid. */
const COMMON_NAME = /^_*(?:data|body|json|request|raw)$/i;

/** Whether a key is one that models and gateways put around the arguments. */
export function isWrapperName(key: string): boolean {
  return WRAPPER_NAME.test(key);
}

/** An object, or its JSON text, inside a lone key such as `arguments` or the name of the sole parameter. */
export const wrapperKey: ValueRule = (value, schema, context) => {
  const { graph, settings } = context;
  if (!isObject(value) || !graph.takes(schema, "object")) return [];
  const [key, second] = Object.keys(value);
  if (key === undefined || second !== undefined) return [];
  const isRootWrapper = schema === graph.root && (key === settings.soleName || COMMON_NAME.test(key));
  if (!isWrapperName(key) && !isRootWrapper) return [];
  const wrapped = value[key];
  if (!(isObject(wrapped) || typeof wrapped === "string") || mayBeProperty(graph, schema, key, wrapped))
    return [];
  const inner = context.repair(schema, wrapped);
  // Text that stayed text is kept only if it is broken JSON, so that the feedback can say how.
  const isBrokenJson =
    typeof inner.value === "string" && decodeString(inner.value, settings.maxDepth) instanceof Refusal;
  if (!isObject(inner.value) && !isBrokenJson) return [];
  return [
    { ...repairedThen("wrapper-key", `removed the wrapper ${quote(key)}`, inner), isForFeedback: true },
  ];
};

/** Whether the schema has a property, of this name or another spelling of it, that the value could be meant for. */
export function mayBeProperty(graph: SchemaGraph, schema: Schema, key: string, value: unknown): boolean {
  const couldTake = (property: Schema): boolean =>
    isConstraining(property) &&
    (typeof value === "string" || graph.takes(property, "object") || graph.takes(property, "array"));
  return graph.reachable(schema).some((node) => {
    const own = declared(node, key);
    if (own && !isConstraining(own)) return true;
    const spellings = Object.entries(node.properties ?? {}).filter(([name]) => fold(name) === fold(key));
    return [...graph.propertySchemas(node, key), ...spellings.map(([, property]) => property)].some(
      couldTake,
    );
  });
}
