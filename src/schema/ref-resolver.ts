import { isObject } from "../json/json.js";
import { atPointer } from "../json/json-pointer.js";
import { SUBSCHEMA_KEYWORDS, subschemasOf } from "./subschemas.js";

/** The keywords that refer to another schema. */
export const REF_KEYWORDS = ["$ref", "$dynamicRef", "$recursiveRef"];

/** A schema with a URI of its own, and the anchors inside it. */
export interface Resource {
  readonly uri: string;
  readonly root: unknown;
  readonly anchors: Map<string, unknown>;
  /** By `$dynamicAnchor`; 2019-09's `$recursiveAnchor` has the empty name. */
  readonly dynamicAnchors: Map<string, unknown>;
}

const DATA_KEYWORDS = ["const", "enum", "default", "examples", "example"];
/** The base URI of a schema that has no `$id`. Nothing is ever requested from it. */
const DEFAULT_BASE = "https://schema.invalid/tool";

/** Finds the target of a `$ref`, within one schema and those that `builtIn` gives. It fetches nothing. */
export class RefResolver {
  private readonly byUri = new Map<string, Resource>();
  private readonly owners = new Map<unknown, Resource>();

  constructor(
    private readonly root: unknown,
    private readonly builtIn: (uri: string) => unknown = () => undefined,
  ) {
    this.addDocument(DEFAULT_BASE, root);
  }

  /** The resource that a subschema belongs to. */
  resourceOf(node: unknown): Resource | undefined {
    return this.owners.get(node);
  }

  /** The schema that `ref` points to when it is written in the subschema `from`, or `undefined` if there is none. */
  resolve(ref: string, from: unknown = this.root): unknown {
    const owner = this.owners.get(from);
    const [address = "", fragment = ""] = ref.split("#");
    const uri = address === "" ? undefined : absolute(address, owner?.uri);
    if (uri !== undefined && !this.byUri.has(uri)) this.addDocument(uri, this.builtIn(uri));
    const resource = uri === undefined ? owner : this.byUri.get(uri);
    const name = decoded(fragment);
    return name === "" || name.startsWith("/")
      ? atPointer(resource?.root, name)
      : resource?.anchors.get(name);
  }

  private addDocument(uri: string, root: unknown): void {
    // OpenAPI keeps schemas under keywords that JSON Schema does not know. They come last, so their ids hide none.
    const queue: [unknown, Resource][] = [[root, this.addResource(uri, root)]];
    for (const [node, outer] of queue) this.index(node, outer, queue);
  }

  private addResource(uri: string, root: unknown): Resource {
    const resource = { uri, root, anchors: new Map(), dynamicAnchors: new Map() };
    if (!this.byUri.has(uri)) this.byUri.set(uri, resource);
    return resource;
  }

  private index(node: unknown, outer: Resource, later: [unknown, Resource][]): void {
    if (Array.isArray(node)) return node.forEach((item) => this.index(item, outer, later));
    if (!isObject(node) || this.owners.has(node)) return;
    const [address, oldAnchor] = typeof node.$id === "string" ? node.$id.split("#") : [];
    const resource = address ? this.addResource(absolute(address, outer.uri), node) : outer;
    this.owners.set(node, resource);
    for (const name of [oldAnchor, node.$anchor, node.$dynamicAnchor]) {
      if (typeof name === "string" && !resource.anchors.has(name)) resource.anchors.set(name, node);
    }
    if (typeof node.$dynamicAnchor === "string") resource.dynamicAnchors.set(node.$dynamicAnchor, node);
    if (node.$recursiveAnchor === true) resource.dynamicAnchors.set("", node);
    this.index(subschemasOf(node), resource, later);
    for (const [keyword, value] of Object.entries(node)) {
      if (!SUBSCHEMA_KEYWORDS.has(keyword) && !DATA_KEYWORDS.includes(keyword)) later.push([value, resource]);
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
