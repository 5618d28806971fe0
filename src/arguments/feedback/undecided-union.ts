import { preview, quote } from "../../json/describe-value.js";
import { listed } from "../../json/shorten.js";
import type { SchemaInterpreter } from "../../schema/interpreter.js";
import type { Schema } from "../../schema/schema-object.js";
import { tagKeys, tagsOf } from "../../schema/union-members.js";
import type { Issue } from "../issue.js";
import { missingKeyMessage } from "./key-messages.js";
import { mismatchMessage } from "./mismatch-message.js";

/** The issue of an object that picks no member of a union: its tag is wrong or missing, or no member knows its keys. */
export function undecidedUnionIssue(
  interpreter: SchemaInterpreter,
  members: readonly Schema[],
  object: Record<string, unknown>,
): Issue | undefined {
  const { graph } = interpreter;
  for (const key of tagKeys(graph, members)) {
    const lists = members.map((member) => tagsOf(graph, member).get(key)?.values);
    if (lists.includes(undefined)) continue;
    const tag = { enum: [...new Set(lists.flat())] };
    if (!Object.hasOwn(object, key)) {
      if (!members.every((member) => graph.requires(member, key))) continue;
      return { path: [key], message: missingKeyMessage(graph, { properties: { [key]: tag } }, key, []) };
    }
    if (!tag.enum.includes(object[key]))
      return { path: [key], message: mismatchMessage(interpreter, tag, object[key]) };
  }
  const required = members.map((member) => graph.parts(member).flatMap((part) => part.required ?? []));
  const knownKeys = [...members.flatMap((member) => graph.declaredKeys(member)), ...required.flat()];
  if (required.some((keys) => keys.length === 0) || knownKeys.some((key) => Object.hasOwn(object, key)))
    return undefined;
  const choices = listed(required, (keys) => `{${listed(keys, quote, 100)}}`);
  return {
    path: [],
    message: `expected an object with one of these sets of required properties: ${choices}; got ${preview(object)}`,
  };
}
