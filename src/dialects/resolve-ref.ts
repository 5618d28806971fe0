import { isObject, type JsonSchema } from "../arguments/json.js";

/** A schema that a reference leads to. */
export interface RefTarget {
  readonly pointer: string;
  readonly schema: unknown;
}

const DATA_KEYWORDS = ["const", "enum", "default", "examples"];
const NAME_MAPS = ["properties", "$defs", "definitions"];
const NO_ID = "schema:/";

/** The JSON Pointer of `key` inside what `pointer` points to. */
export function childPointer(pointer: string, key: string | number): string {
  return `${pointer}/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

/** An absolute URI, as the part before its `#` and the decoded part after it. */
function locate(reference: string, base: string): [resource: string, fragment: string] | undefined {
  try {
    const [resource = "", fragment = ""] = reference.split("#");
    return [resource ? new URL(resource, base).href : base, decodeURIComponent(fragment)];
  } catch {
    return undefined;
  }
}

function follow(start: RefTarget, path: string): RefTarget | undefined {
  let { pointer, schema } = start;
  for (const token of path.split("/").slice(1)) {
    const key = token.replaceAll("~1", "/").replaceAll("~0", "~");
    if (typeof schema !== "object" || schema === null || !Object.hasOwn(schema, key)) return undefined;
    schema = (schema as Record<string, unknown>)[key];
    pointer = childPointer(pointer, key);
  }
  return { pointer, schema };
}

/** Makes the function that finds what a reference at some pointer in `root` means: by path, anchor or `$id`. */
export function refResolver(root: JsonSchema): (ref: string, from: string) => RefTarget | undefined {
  const named = new Map<string, RefTarget>([[`${NO_ID}#`, { pointer: "", schema: root }]]);
  const bases = new Map<string, string>();

  function index(schema: unknown, pointer: string, base: string, isNameMap: boolean): void {
    if (typeof schema !== "object" || schema === null) return;
    if (isObject(schema) && !isNameMap) {
      const id = typeof schema.$id === "string" ? locate(schema.$id, base) : undefined;
      if (id) {
        base = id[0];
        named.set(id.join("#"), { pointer, schema });
      }
      for (const anchor of [schema.$anchor, schema.$dynamicAnchor]) {
        if (typeof anchor === "string") named.set(`${base}#${anchor}`, { pointer, schema });
      }
      bases.set(pointer, base);
    }
    for (const [key, child] of Object.entries(schema)) {
      if (!isNameMap && DATA_KEYWORDS.includes(key)) continue;
      index(child, childPointer(pointer, key), base, !isNameMap && NAME_MAPS.includes(key));
    }
  }

  return (ref, from) => {
    if (bases.size === 0) index(root, "", NO_ID, false);
    const place = locate(ref, bases.get(from) ?? NO_ID);
    if (!place) return undefined;
    if (!place[1].startsWith("/")) return named.get(place.join("#"));
    const resource = named.get(`${place[0]}#`);
    return resource && follow(resource, place[1]);
  };
}
