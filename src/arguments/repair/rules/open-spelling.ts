// A schema that does not mention `additionalProperties` accepts `dry_run` for `dryRun`. The tool would run on its defaults.
import { quote } from "../../../json/describe-value.js";
import { isObject, setOwn } from "../../../json/json.js";
import { fold, nearest } from "../../../json/spelling.js";
import type { SchemaGraph } from "../../../schema/schema-graph.js";
import type { Schema, SchemaObject } from "../../../schema/schema-object.js";
import type { Path, Repair } from "../../issue.js";
import type { Input } from "../../parse/read-input.js";
import { Refusal } from "../../refusal.js";
import { nodesLeadingTo, ValueWalk } from "../../validate/value-walk.js";

/** Shorter names are too often one letter apart by design, as `min` and `mix` are. */
const MIN_TYPO_LENGTH = 5;

/** A key that the schema lets pass, but that looks like a property which is absent. */
interface Misspelling {
  readonly object: Record<string, unknown>;
  readonly key: string;
  readonly meant: readonly string[];
  readonly path: Path;
}

/** Deals with misspelt keys in the objects of one schema that are open without saying so. */
export interface OpenSpelling {
  /** Renames, in place, each key that is another spelling of exactly one absent property. */
  repair(input: Input): Input;
  /** Refuses a key that looks like an absent property. */
  findRefusal(input: Input): Refusal | undefined;
}

/** There is none for a schema whose objects all say which other keys they take. */
export function openSpelling(graph: SchemaGraph): OpenSpelling | undefined {
  const nodes = nodesLeadingTo(graph, (node) => node.properties !== undefined && !speaksOfOtherKeys(node));
  if (nodes.size === 0) return undefined;
  function find({ value }: Input): Misspelling[] {
    const walk = new SpellingWalk(graph, nodes);
    walk.visit(graph.root, value);
    return walk.found;
  }
  return {
    repair(input) {
      const repairs: Repair[] = [];
      for (const { object, key, meant, path } of find(input)) {
        const [name = "", rival] = meant.filter((each) => fold(each) === fold(key));
        if (name === "" || rival !== undefined) continue;
        if (Object.keys(object).some((other) => other !== key && fold(other) === fold(key))) continue;
        setOwn(object, name, object[key]);
        delete object[key];
        repairs.push({
          kind: "key-spelling",
          path: [...path, name],
          message: `read the key ${quote(key)} as ${quote(name)}`,
        });
      }
      return repairs.length > 0 ? { ...input, repairs: [...input.repairs, ...repairs] } : input;
    },
    findRefusal(input) {
      const [first] = find(input);
      return (
        first &&
        new Refusal(
          `unknown property; did you mean ${first.meant.map((name) => quote(name)).join(" or ")}?`,
          [...first.path, first.key],
        )
      );
    },
  };
}

function speaksOfOtherKeys(node: SchemaObject): boolean {
  return (node.additionalProperties ?? node.unevaluatedProperties) !== undefined;
}

class SpellingWalk extends ValueWalk {
  readonly found: Misspelling[] = [];
  /** The objects already checked, by the outermost schema that describes them. */
  private readonly checked = new Set<unknown>();

  override visit(schema: Schema | undefined, value: unknown): unknown {
    if (typeof schema === "object" && isObject(value) && !this.checked.has(value)) {
      this.checked.add(value);
      if (!this.graph.reachable(schema).some(speaksOfOtherKeys)) this.check(schema, value);
    }
    return super.visit(schema, value);
  }

  private check(schema: Schema, object: Record<string, unknown>): void {
    const { graph } = this;
    const names = graph.possibleKeys(schema);
    const absent = names.filter((name) => !Object.hasOwn(object, name));
    for (const key of Object.keys(object)) {
      if (names.includes(key) || graph.knowsKey(schema, key) || graph.requires(schema, key)) continue;
      const meant = nearest(key, absent, 2).filter((name) => isMisspelling(key, name));
      if (meant.length > 0) this.found.push({ object, key, meant, path: [...this.path] });
      // One key for each absent property is enough, and bounds the work on a large object.
      if (this.found.at(-absent.length - 1)?.object === object) return;
    }
  }

  protected follow(accepting: Schema[]): Schema | undefined {
    return accepting[0];
  }

  protected leave(_node: SchemaObject, value: unknown): unknown {
    return value;
  }
}

/**
 * Whether a key that is near a name was meant as it, or is its start. One with another number, or with a word more, was
 * not: `titleColor` is no `title`, and `email` no `billingEmail`.
 */
function isMisspelling(key: string, name: string): boolean {
  const [given, declared] = [fold(key), fold(name)];
  if (given === declared) return true;
  if (Math.min(given.length, declared.length) < MIN_TYPO_LENGTH) return false;
  if (given.replace(/\d/g, "") === declared.replace(/\d/g, "")) return false;
  return Math.abs(given.length - declared.length) <= 2 || declared.startsWith(given);
}
