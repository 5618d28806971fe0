import { quote } from "../../../json/describe-value.js";
import { findValue } from "../../../json/find-value.js";
import { isObject } from "../../../json/json.js";
import type { SchemaGraph } from "../../../schema/schema-graph.js";
import { isConstraining, itemSchema, type Schema } from "../../../schema/schema-object.js";
import { Refusal } from "../../refusal.js";
import { leakedName, mayHoldMarkup, type Names } from "../call-markup.js";

/**
 * Refuses a string that ends in the model's own call markup and names a missing parameter in it, as in
 * `The gate sags.</body><parameter name="labels">["garden"]`. The server's parser overlooked the end of one
 * argument, so the tool would get markup in that one and nothing for the next. Such arguments may be valid.
 * The missing properties of the nearest object around the string count as parameters too.
 */
export function findLeakedMarkup(graph: SchemaGraph, args: unknown): Refusal | undefined {
  if (!isObject(args) || !findValue(args, mayHoldMarkup)) return undefined;
  const path: (string | number)[] = [];
  const parameters = namesOf([graph.root], args, { declared: [], missing: [] });

  function namesOf(schemas: readonly Schema[], object: object, outer: Names): Names {
    const declared = schemas.flatMap((schema) => graph.possibleKeys(schema));
    const missing = declared.filter((name) => !Object.hasOwn(object, name));
    return { declared: [...outer.declared, ...declared], missing: [...outer.missing, ...missing] };
  }

  function search(value: unknown, schemas: readonly Schema[], names: Names): Refusal | undefined {
    if (typeof value === "string") {
      const name = names.missing.length > 0 && leakedName(value, names, path);
      if (!name) return undefined;
      const remedy = "send the call again, with each argument as its own property";
      return new Refusal(`the text ends in tool call markup for ${quote(name)}; ${remedy}`, path);
    }
    if (typeof value !== "object" || value === null) return undefined;
    const nodes = schemas.flatMap((schema) => graph.reachable(schema));
    const nearest = Array.isArray(value) ? names : namesOf(schemas, value, parameters);
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      const member = (value as Record<string, unknown>)[key];
      if (typeof member !== "object" && !mayHoldMarkup(member)) continue;
      const children = nodes.flatMap((node) =>
        typeof key === "number" ? [itemSchema(node, key)] : graph.propertySchemas(node, key),
      );
      path.push(key);
      const found = search(member, [...new Set(children.filter(isConstraining))], nearest);
      if (found) return found;
      path.pop();
    }
    return undefined;
  }

  return search(args, [graph.root], parameters);
}
