import { isObject } from "../json/json.js";
import { atPointer } from "../json/json-pointer.js";

/** A schema with an address of its own, and the names inside it. */
export interface Resource {
  readonly uri: string;
  readonly root: unknown;
  readonly anchors: Map<string, unknown>;
  /** By `$dynamicAnchor`; 2019-09's `$recursiveAnchor` has the empty name. */
  readonly dynamicAnchors: Map<string, unknown>;
}

const DATA_KEYWORDS = ["const", "enum", "default", "examples", "example"];
const NAME_MAPS = [
  "properties",
  "patternProperties",
  "$defs",
  "definitions",
  "dependentSchemas",
  "dependencies",
];
/** The address of a schema that has no `$id`. Nothing is ever requested from it. */
const NOWHERE = "https://schema.invalid/tool";

/** Finds what a `$ref` points to, within one schema and the schemas that `builtIn` knows. It fetches nothing. */
export class SchemaResources {
  private readonly byUri = new Map<string, Resource>();
  private readonly owners = new Map<unknown, Resource>();

  constructor(
    root: unknown,
    private readonly builtIn: (uri: string) => unknown,
  ) {
    this.index(root, this.open(NOWHERE, root));
  }

  ownerOf(node: unknown): Resource | undefined {
    return this.owners.get(node);
  }

  resolve(ref: string, from: unknown): unknown {
    const owner = this.owners.get(from);
    const [address = "", fragment = ""] = ref.split("#");
    const uri = address === "" ? undefined : absolute(address, owner?.uri);
    const resource = uri === undefined ? owner : (this.byUri.get(uri) ?? this.load(uri));
    const name = decoded(fragment);
    return name === "" || name.startsWith("/")
      ? atPointer(resource?.root, name)
      : resource?.anchors.get(name);
  }

  private load(uri: string): Resource | undefined {
    const root = this.builtIn(uri);
    if (root !== undefined) this.index(root, this.open(uri, root));
    return this.byUri.get(uri);
  }

  private open(uri: string, root: unknown): Resource {
    const resource = { uri, root, anchors: new Map(), dynamicAnchors: new Map() };
    this.byUri.set(uri, resource);
    return resource;
  }

  private index(node: unknown, outer: Resource): void {
    if (Array.isArray(node)) return node.forEach((item) => this.index(item, outer));
    if (!isObject(node) || this.owners.has(node)) return;
    const [address, oldAnchor] = typeof node.$id === "string" ? node.$id.split("#") : [];
    const resource = address ? this.open(absolute(address, outer.uri), node) : outer;
    this.owners.set(node, resource);
    for (const name of [oldAnchor, node.$anchor, node.$dynamicAnchor]) {
      if (typeof name === "string") resource.anchors.set(name, node);
    }
    if (typeof node.$dynamicAnchor === "string") resource.dynamicAnchors.set(node.$dynamicAnchor, node);
    if (node.$recursiveAnchor === true) resource.dynamicAnchors.set("", node);
    for (const [keyword, value] of Object.entries(node)) {
      if (DATA_KEYWORDS.includes(keyword)) continue;
      this.index(NAME_MAPS.includes(keyword) && isObject(value) ? Object.values(value) : value, resource);
    }
  }
}

function absolute(address: string, base: string | undefined): string {
  try {
    return new URL(address, base).href;
  } catch {
    return address;
  }
}

function decoded(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}
