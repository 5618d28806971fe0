import type { JsonSchema } from "../../../src/json/json.js";
import { toPointer } from "../../../src/json/json-pointer.js";
import { mapSubschemas } from "../../../src/schema/subschemas.js";
import type { Draft } from "./model.js";

/** A `$injected` or `$dto` marker on one node of a schema. */
export interface Marker {
  /** The JSON Pointer of the node. */
  readonly pointer: string;
  /** The property of the root that leads to it. */
  readonly property: string | undefined;
  readonly injected: boolean;
  /** The `$dto` note, on an object that stands for a DTO class. */
  readonly dto: unknown;
}

/** Removes the `$injected` and `$dto` notes from a finished schema, and lists them. */
export function takeMarkers(schema: JsonSchema): { parameters: JsonSchema; markers: Marker[] } {
  const markers: Marker[] = [];
  function take({ $injected, $dto, ...draft }: Draft, steps: string[]): Draft {
    if ($injected || $dto) {
      markers.push({
        pointer: toPointer(steps),
        property: steps[0] === "properties" ? steps[1] : undefined,
        injected: $injected === true,
        dto: $dto,
      });
    }
    return mapSubschemas(draft, (inner, more) => take(inner, [...steps, ...more]));
  }
  return { parameters: take(schema as Draft, []), markers };
}
