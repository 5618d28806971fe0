import { cached } from "../../src/json/cached.js";
import { canonicalText, equalJson, isObject, type JsonSchema } from "../../src/json/json.js";
import type { Change, Verdict } from "./change.js";
import { compareLimits, LIMITS, type Effect } from "./compare-limits.js";
import { isValue, NOTES, SchemaDocument, type Alternative } from "./schema-document.js";

const STRUCTURE = ["const", "properties", "required", "additionalProperties", "items", "prefixItems"];
const isCompared = (key: string): boolean =>
  NOTES.has(key) || LIMITS.has(key) || STRUCTURE.includes(key) || key.startsWith("x-");

/** The changes between two schemas. Callers break if an input lets fewer values in, or an output more values out. */
export function compareSchemas(side: "input" | "output", before: JsonSchema, after: JsonSchema): Change[] {
  const comparison = new Comparison(side, new SchemaDocument(before), new SchemaDocument(after));
  comparison.compare(before, after, "");
  return [...comparison.changes.values()];
}

class Comparison {
  /** By message, since the members of a union may share a change. */
  readonly changes = new Map<string, Change>();
  /** A shared or recursive type is reported once, at the first place that has it. */
  readonly #visited = new Map<unknown, Set<unknown>>();

  constructor(
    private readonly side: "input" | "output",
    private readonly old: SchemaDocument,
    private readonly now: SchemaDocument,
  ) {}

  compare(before: unknown, after: unknown, path: string): void {
    if (isObject(before) || isObject(after)) {
      const partners = cached(this.#visited, before, () => new Set());
      if (partners.has(after)) return;
      partners.add(after);
    } else if ((before === false) === (after === false)) return;
    if (this.old.fingerprint(before ?? true) === this.now.fingerprint(after ?? true)) return;

    const [old, now] = [distinctAlternatives(this.old, before), distinctAlternatives(this.now, after)];
    const [lost, gained] = [new Set(old), new Set(now)];
    for (const [one, other] of this.#pairs(lost, gained)) this.#compareAlternative(one, other, path);
    const removed = this.#unmatched(lost, now, "narrows", path);
    const added = this.#unmatched(gained, old, "widens", path);
    const [from, to] = [wordsFor(this.old, removed), wordsFor(this.now, added)];
    if (from && to) this.#report("both", path, `can no longer be ${from}, and can now be ${to}`);
    else if (from) this.#report("narrows", path, `can no longer be ${from}`);
    else if (to) this.#report("widens", path, `can now be ${to}`);
  }

  /** Takes out of both sets the members that stand for each other: by the surest sign first. */
  *#pairs(old: Set<Alternative>, now: Set<Alternative>): Iterable<[Alternative, Alternative]> {
    const signs: ((document: SchemaDocument, each: Alternative) => unknown)[] = [
      (document, each) => (isValue(each) ? [each.keywords.const] : [...document.tags(each)].sort()),
      (document, each) => !isValue(each) && document.fingerprint(each.keywords),
      (document, each) =>
        !isValue(each) && [
          [...document.tags(each)].sort(),
          Object.keys(each.keywords.properties ?? {}).sort(),
        ],
      (_, each) => !isValue(each) && "the only one of its kind",
    ];
    for (const sign of signs) {
      const [left, right] = [
        grouped(old, (each) => sign(this.old, each)),
        grouped(now, (each) => sign(this.now, each)),
      ];
      for (const [key, [one, ...moreOld]] of left) {
        const [other, ...moreNew] = right.get(key) ?? [];
        if (!one || !other || moreOld.length + moreNew.length > 0) continue;
        old.delete(one);
        now.delete(other);
        yield [one, other];
      }
    }
  }

  /** Those of `members` that the other version surely lacks, which has the `effect`. Reports those where it may. */
  #unmatched(
    members: ReadonlySet<Alternative>,
    others: readonly Alternative[],
    effect: Effect,
    path: string,
  ): Alternative[] {
    const [own, other] = effect === "narrows" ? [this.old, this.now] : [this.now, this.old];
    const open = others.filter((each) => !isValue(each));
    return [...members].filter((member) => {
      const tags = [...own.tags(member)];
      const overlaps = (each: Alternative): boolean =>
        each.kind === member.kind &&
        tags.every(([name, value]) => (other.tags(each).get(name) ?? value) === value);
      const candidates = open.filter(overlaps);
      if (candidates.length === 0) return true;
      const takesAll = ({ keywords }: Alternative): boolean =>
        Object.keys(keywords).every(
          (key) => NOTES.has(key) || (key === "integer" && Number.isInteger(member.keywords.const)),
        );
      if (candidates.some(takesAll)) return false;
      if (this.#verdictOf(effect) === "compatible") return true;
      const verb = effect === "narrows" ? "lost" : "gained";
      this.#report(
        "unknown",
        path,
        `${verb} ${wordsFor(own, [member])}, which another member of its union may cover`,
      );
      return false;
    });
  }

  #compareAlternative(
    { kind, keywords: old }: Alternative,
    { keywords: now }: Alternative,
    path: string,
  ): void {
    for (const [effect, words] of compareLimits(kind, old, now)) this.#report(effect, path, words);
    if (kind === "object") this.#compareProperties(old, now, path);
    if (kind === "array") this.#compareItems(old, now, path);
    for (const key of new Set([...Object.keys(old), ...Object.keys(now)])) {
      if (!isCompared(key)) {
        const [from, to] = [
          this.old.fingerprint({ [key]: old[key] ?? null }),
          this.now.fingerprint({ [key]: now[key] ?? null }),
        ];
        if (from !== to) this.#report("unknown", path, `has a change in \`${key}\``);
      } else if ((NOTES.has(key) || key.startsWith("x-")) && !equalJson(old[key], now[key])) {
        const words =
          key === "default" && key in now
            ? `now defaults to ${JSON.stringify(now[key])}`
            : `has a change in its ${key}`;
        this.#add("compatible", path, words);
      }
    }
  }

  #compareProperties(old: JsonSchema, now: JsonSchema, path: string): void {
    const [before, after] = [propertiesOf(old), propertiesOf(now)];
    const isInput = this.side === "input";
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      const [one, other] = [before.get(name), after.get(name)];
      const place = path ? `${path}.${name}` : name;
      if (!other) {
        this.#add("breaking", place, "was removed");
      } else if (!one) {
        const isDemanded = isInput && other.isRequired;
        this.#add(
          isDemanded ? "breaking" : "compatible",
          place,
          isDemanded ? "is new, and required" : "is new",
        );
        // An index signature took this name before.
        if (isObject(old.additionalProperties)) this.compare(old.additionalProperties, other.schema, place);
      } else {
        if (one.isRequired !== other.isRequired)
          this.#report(
            other.isRequired ? "narrows" : "widens",
            place,
            `is now ${other.isRequired ? "required" : "optional"}`,
          );
        this.compare(one.schema, other.schema, place);
      }
    }
    const [wasOpen, isOpen] = [old, now].map(({ additionalProperties }) => additionalProperties !== false);
    if (wasOpen && isOpen) this.compare(old.additionalProperties, now.additionalProperties, `${path}[key]`);
    else if (wasOpen)
      this.#add(
        isInput || isObject(old.additionalProperties) ? "breaking" : "compatible",
        path,
        "can no longer have other properties",
      );
    else if (isOpen) this.#add("compatible", path, "can now have other properties");
  }

  #compareItems(old: JsonSchema, now: JsonSchema, path: string): void {
    const [before, after] = [old, now].map(({ prefixItems }): unknown[] =>
      Array.isArray(prefixItems) ? prefixItems : [],
    ) as [unknown[], unknown[]];
    const length = Math.max(before.length, after.length);
    for (let at = 0; at < length; at++)
      this.compare(before[at] ?? old.items, after[at] ?? now.items, `${path}[${at}]`);
    this.compare(old.items, now.items, `${path}[]`);
  }

  #verdictOf(effect: Effect): Verdict {
    if (effect === "unknown") return "undecided";
    return effect === (this.side === "input" ? "widens" : "narrows") ? "compatible" : "breaking";
  }

  #report(effect: Effect, path: string, words: string): void {
    this.#add(this.#verdictOf(effect), path, words);
  }

  #add(verdict: Verdict, path: string, words: string): void {
    const subject = path
      ? `${this.side === "input" ? "argument" : "result member"} \`${path}\``
      : `the ${this.side}`;
    const message = `${subject} ${words}`;
    this.changes.set(`${verdict} ${message}`, { verdict, message });
  }
}

/** A union may name a value twice, as `nullable` beside a `null` member does. */
function distinctAlternatives(document: SchemaDocument, schema: unknown): Alternative[] {
  const keyOf = (each: Alternative): string =>
    isValue(each) ? canonicalText(each.keywords.const) : `${each.kind} ${canonicalText(each.keywords)}`;
  return [...new Map(document.alternatives(schema).map((each) => [keyOf(each), each])).values()];
}

/** The alternatives by their kind and `sign`. Those whose sign is `false` are left out. */
function grouped(
  all: ReadonlySet<Alternative>,
  sign: (each: Alternative) => unknown,
): Map<string, Alternative[]> {
  const groups = new Map<string, Alternative[]>();
  for (const each of all) {
    const key = sign(each);
    if (key !== false) cached(groups, canonicalText([each.kind, isValue(each), key]), () => []).push(each);
  }
  return groups;
}

function propertiesOf({
  properties,
  required,
}: JsonSchema): Map<string, { schema: unknown; isRequired: boolean }> {
  const schemas = new Map(Object.entries(isObject(properties) ? properties : {}));
  const demanded = new Set<string>(Array.isArray(required) ? required : []);
  const names = [...schemas.keys(), ...demanded];
  return new Map(names.map((name) => [name, { schema: schemas.get(name), isRequired: demanded.has(name) }]));
}

function wordsFor(document: SchemaDocument, members: readonly Alternative[]): string {
  const words = members.map((each) => {
    if (isValue(each)) return JSON.stringify(each.keywords.const);
    const tags = [...document.tags(each)].map(([name, value]) => `${name} ${value}`).join(" and ");
    return `${/^[ao]/.test(each.kind) ? "an" : "a"} ${each.kind}${tags && ` with ${tags}`}`;
  });
  return [...new Set(words)].join(" or ").replace("true or false", "a boolean");
}
