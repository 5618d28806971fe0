import { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import { fingerprint } from "../origins/fingerprint.js";
import { matchOrigins, type Choice } from "../origins/match.js";
import { OPAQUE, sharedDocs, type Origin } from "../origins/origin.js";
import type { Tracer } from "../origins/tracer.js";
import { documented, NeverType, SharedType, UnknownType, type Model } from "../schema/model.js";
import { definedMembers, hasObjectFlag, idOf, isPrimitive, literalOf, partsOf } from "../type-facts.js";
import { unmapped } from "./builtin.js";
import { lostTags, warnOfDroppedTags } from "./dropped-tags.js";
import { readMember } from "./member.js";
import type { Place, ReadContext } from "./read-context.js";
import { ReadAborted, ENDLESS, refusalAt, UNTYPED } from "./refusals.js";
import { unionOf } from "./union.js";

const MAX_DEPTH = 200;
const MAX_TYPES = 50_000;

/** Builds the model of one schema from the checker's types. It deals with unions and recursion itself. */
export class TypeReader implements ReadContext {
  readonly checker: ts.TypeChecker;
  readonly diagnostics: Diagnostic[] = [];
  /** At most one for each parameter. Unlike `diagnostics`, they leave the model fit for use. */
  readonly warnings = new Map<ts.Node, Diagnostic>();
  private readonly shared = new Map<string, SharedType>();
  /** The types being read, outermost first. */
  private readonly open: { key: string; name: string | undefined }[] = [];

  constructor(
    readonly tracer: Tracer,
    readonly output: boolean,
  ) {
    this.checker = tracer.checker;
  }

  /** Reads the whole type of a parameter or a result. It never throws: see `diagnostics`. */
  readRoot(type: ts.Type, origins: Origin[], place: Place): Model {
    try {
      return this.read(type, origins, place);
    } catch (error) {
      if (!(error instanceof ReadAborted)) throw error;
      this.open.length = 0;
      this.shared.clear();
      this.diagnostics.push(refusalAt(place, ENDLESS));
      return new UnknownType(false);
    }
  }

  read(type: ts.Type, origins: Origin[] | undefined, place: Place): Model {
    const members = new Set(definedMembers(type).map((member) => unmapped(this.checker, member)));
    const choices = matchOrigins(this.tracer, [...members], origins ?? OPAQUE);
    // Without `strict` the compiler makes `any` of these, and with it they are of no use.
    const isBlank = choices.every(({ type }) => type.flags & ts.TypeFlags.Null);
    if (isBlank && place.inferred && !this.output && (choices.length > 0 || place.path === "")) {
      return this.refuse(place, ...UNTYPED);
    }
    if (choices.length === 0) return new NeverType();
    const lost = this.output ? undefined : choices.find(({ origin }) => origin.lost)?.origin.lost;
    if (lost) return this.refuse(place, ...lostTags(lost.node));
    if (!this.output && !this.warnings.has(place.root)) {
      const warning = warnOfDroppedTags(this.tracer, choices, place);
      if (warning) this.warnings.set(place.root, warning);
    }
    return this.readChoices(choices, place, type.aliasSymbol && nameOf(this.checker, type));
  }

  refuse(place: Place, cause: string, remedy: string): Model {
    if (this.output) throw new ReadAborted();
    this.diagnostics.push(refusalAt(place, [cause, remedy]));
    return new UnknownType(false);
  }

  /** Comments that all choices share go on the union, and those that some share, on a union inside it. */
  private readChoices(all: Choice[], place: Place, alias?: string): Model {
    const docs = sharedDocs(all.map(({ origin }) => origin.docs));
    const choices = all.map(({ type, origin }) => ({
      type,
      origin: docs.length > 0 ? { ...origin, docs: origin.docs.slice(docs.length) } : origin,
    }));
    const [only] = choices;
    if (only && choices.length === 1) {
      const member = () => readMember(this, only.type, only.origin, place);
      if (isPrimitive(only.type) || !(only.type.flags & ts.TypeFlags.StructuredType)) {
        return documented(member(), docs);
      }
      const isList = this.checker.isArrayType(only.type) || this.checker.isTupleType(only.type);
      const name = alias ?? (isList && !only.type.aliasSymbol ? undefined : nameOf(this.checker, only.type));
      return documented(this.once(choices, name, member), docs);
    }
    const union = () => unionOf(this.readGroups(choices, place));
    const flat = choices.every(({ type }) => isPrimitive(type));
    return documented(flat ? union() : this.once(choices, alias, union), docs);
  }

  private readGroups(choices: Choice[], place: Place): Model[] {
    const groups = new Map<object, Choice[]>();
    for (const choice of choices) {
      const key = choice.origin.docs[0]?.node ?? choice;
      groups.set(key, [...(groups.get(key) ?? []), choice]);
    }
    return [...groups.values()].map((group) => this.readChoices(group, place));
  }

  /**
   * Reads a type only once. Met again on the way down, it becomes a definition, if it has a name. An unnamed array
   * or union is read again instead, so that the definition is `Node`, and not `Node[]`, unless nothing
   * with a name lies on the way round.
   */
  private once(choices: Choice[], name: string | undefined, read: () => Model): Model {
    const key = choices
      .map(({ type, origin }) => `${idOf(type)}:${fingerprint(this.tracer, origin)}`)
      .join("|");
    const known = this.shared.get(key);
    const since = this.open.findLastIndex((each) => each.key === key);
    const isNameless = since >= 0 && this.open.slice(since).every((each) => each.name === undefined);
    if (known && !known.body) known.name ??= name ?? (isNameless ? "Value" : undefined);
    if (known && (known.body || known.name !== undefined)) return known;
    if (this.open.push({ key, name }) > MAX_DEPTH || this.shared.size > MAX_TYPES) throw new ReadAborted();
    const shared = new SharedType();
    if (!known) this.shared.set(key, shared);
    shared.body = read();
    this.open.pop();
    return shared;
  }
}

/** A name for `$defs`, such as `Tree_string`. It need not be unique. */
function nameOf(checker: ts.TypeChecker, type: ts.Type, depth = 2): string {
  const name = (type.aliasSymbol ?? type.getSymbol())?.name;
  const named = partsOf(type).findLast((part) => part !== type && part.getSymbol());
  if (name === undefined && named) return nameOf(checker, named, depth);
  if (name === undefined) {
    const simple = !type.isUnionOrIntersection() && isPrimitive(type) && literalOf(type) === undefined;
    return simple ? checker.typeToString(type).replace(/\W+/g, "") : depth === 2 ? "Value" : "";
  }
  const isReference = hasObjectFlag(type, ts.ObjectFlags.Reference) && !type.aliasSymbol;
  const given = isReference ? checker.getTypeArguments(type as ts.TypeReference) : type.aliasTypeArguments;
  const parts = depth > 0 ? (given ?? []).map((argument) => nameOf(checker, argument, depth - 1)) : [];
  const own = name.startsWith("__") ? (depth === 2 ? "Item" : "") : name.replace(/\W/g, "_");
  return [own, ...parts].filter(Boolean).join("_");
}
