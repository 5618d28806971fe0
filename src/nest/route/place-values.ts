// From a tool's arguments to the path, the query and the body of its request.
import { isObject, setOwn } from "../../json/json.js";
import { transformOf, wireName, withWireNames } from "./dto-metadata.js";
import type { QueryValue } from "./query.js";
import type { Field, RouteInput } from "./route-input.js";
import { splitterOf } from "./standard-pipes.js";

/** The model's values, by the part of the request that carries them. */
export interface PlacedValues {
  readonly params: Record<string, unknown>;
  readonly query: QueryValue[];
  readonly body: unknown;
}

/** Puts each of the valid arguments where its parameter reads it. */
export function placeValues({ fields }: RouteInput, args: Record<string, unknown>): PlacedValues {
  const params: Record<string, unknown> = {};
  const query: QueryValue[] = [];
  const bodyMembers: Record<string, unknown> = {};
  let body: unknown;
  for (const field of fields) {
    const { key, place, name, parameter } = field;
    const value =
      key === undefined
        ? Object.fromEntries(
            Object.entries(args).filter(([each]) => !fields.some((other) => other.key === each)),
          )
        : Object.hasOwn(args, key)
          ? args[key]
          : undefined;
    if (place === "query") query.push(...membersOf(field, value));
    else if (place === "param")
      for (const member of membersOf(field, value)) setOwn(params, member.name, member.value);
    else {
      const sent = withWireNames(parameter?.metadata.metatype, value);
      if (name === undefined) body = sent;
      else setOwn(bodyMembers, name, sent);
    }
  }
  const members = Object.entries(bodyMembers);
  if (members.length > 0)
    body = {
      ...(isObject(body) && body),
      ...Object.fromEntries(members.filter(([, each]) => each !== undefined)),
    };
  return { params, query, body };
}

/** The named values that a field adds to the path or the query. */
function membersOf({ name, parameter }: Field, value: unknown): QueryValue[] {
  const type = parameter?.metadata.metatype;
  if (name !== undefined)
    return [{ name, value: withWireNames(type, value), decode: splitterOf(parameter?.pipes ?? []) }];
  if (!isObject(value)) return [];
  const sent = withWireNames(type, value) as Record<string, unknown>;
  return Object.keys(value).map((property) => {
    const wire = wireName(type, property);
    return { name: wire, value: sent[wire], decode: transformOf(type, property) };
  });
}
