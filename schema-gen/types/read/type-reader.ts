import { cached } from "../../../src/json/cached.js";
import { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import { fingerprint } from "../origins/fingerprint.js";
import { matchOrigins, type Choice } from "../origins/match.js";
import { OPAQUE, sharedDocs, type TypeSyntax } from "../origins/origin.js";
import type { Tracer } from "../origins/tracer.js";
import { documented, NeverType, UnknownType, type SchemaNode } from "../schema/model.js";
import { readSchemaTypes } from "../standard/read-schema.js";
import { definedMembers, idOf, isPrimitive } from "../type-facts.js";
import { Budget, OVER_BUDGET } from "./budget.js";
import { unmapped } from "./builtin.js";
import { labelOf, nameOf } from "./definition-name.js";
import { droppedTags, lostTags } from "./dropped-tags.js";
import { withEnumNames, withoutHiddenEnumMembers } from "./enum-names.js";
import { leftOutWarning, type LeftOut } from "./left-out.js";
import { withoutAmbiguousMembers, withoutSpareBuffer } from "./library-types.js";
import { readMember } from "./member.js";
import { fieldFilter, isInPrisma, MAX_RELATION_DEPTH, usableMembers } from "./prisma.js";
import type { Place, ReadContext, Refusal } from "./read-context.js";
import { ReadAborted, refusalAt, Unsendable, UNTYPED } from "./refusals.js";
import { TypeCache } from "./type-cache.js";
import { unionOf } from "./union.js";

/** From this many members on, a union of literals is cached like an object type, so that it can go to `$defs`. */
const LONG_UNION = 16;

/** Builds the model of one schema from the checker's types. It handles unions, and leaves each member to `readMember`. */
export class TypeReader implements ReadContext {
  readonly checker: ts.TypeChecker;
  /** Errors. With any of them, the model must not be used. */
  readonly diagnostics: Diagnostic[] = [];
  /** Keyed by their subject, so that none is reported twice. */
  readonly warnings = new Map<object, Diagnostic>();
  private readonly leftOut: LeftOut[] = [];
  private cache = new TypeCache();
  private readonly budget = new Budget();

  constructor(
    readonly tracer: Tracer,
    readonly output: boolean,
    readonly instanceClasses: ReadContext["instanceClasses"] = () => [],
  ) {
    this.checker = tracer.checker;
  }

  /** Reads the whole type of a parameter or a result. Problems are not thrown, but added to `diagnostics`. */
  readRoot(type: ts.Type, origins: TypeSyntax[], place: Place): SchemaNode {
    try {
      const model = this.budget.run(this.tracer, this.output, () => this.read(type, origins, place));
      if (this.leftOut.length > 0) this.warnings.set(place, leftOutWarning(place, this.leftOut.splice(0)));
      return model;
    } catch (error) {
      if (!(error instanceof ReadAborted)) throw error;
      this.cache = new TypeCache();
      this.diagnostics.push(refusalAt(place, OVER_BUDGET));
      return new UnknownType(false);
    }
  }

  /** Why a model cannot send any value of a type, if that is so. */
  whyUnsendable(type: ts.Type, origins: TypeSyntax[], place: Place): Unsendable | undefined {
    const result = this.cache.attempt(() => this.readRoot(type, origins, { ...place, requiredOnly: true }));
    return result instanceof Unsendable ? result : undefined;
  }

  read(type: ts.Type, origins: TypeSyntax[] | undefined, place: Place): SchemaNode {
    let members = [...new Set(definedMembers(type).map((member) => unmapped(this.checker, member)))];
    this.budget.spend(members.length);
    if (!this.output) members = withoutSpareBuffer(this.checker, withoutHiddenEnumMembers(members));
    if (!this.output && isInPrisma(place)) members = usableMembers(this.checker, members);
    if (place.inLibrary) members = withoutAmbiguousMembers(this.checker, members);
    const choices = matchOrigins(this.tracer, members, origins ?? OPAQUE);
    // A type that is inferred from `null` or `undefined` is `any` without `strict`, and useless with it.
    const isBlank = choices.every(({ type }) => type.flags & ts.TypeFlags.Null);
    if (isBlank && place.inferred && !this.output && (choices.length > 0 || place.path === "")) {
      return this.refuse(place, ...UNTYPED);
    }
    if (choices.length === 0) return new NeverType();
    const readOthers = (others: Choice[]) => this.readTraced(type, others, place);
    return readSchemaTypes(this, choices, place, readOthers) ?? readOthers(choices);
  }

  private readTraced(type: ts.Type, choices: Choice[], place: Place): SchemaNode {
    const lost = this.output ? undefined : choices.find(({ origin }) => origin.lost)?.origin.lost;
    if (lost) return this.refuse(place, ...lostTags(lost.node));
    const dropped = this.output ? undefined : droppedTags(this.tracer, choices, place);
    if (dropped) return this.refuse(place, ...dropped);
    const alias = type.aliasSymbol && nameOf(this.checker, type);
    return withEnumNames(this.readChoices(choices, place, alias), choices);
  }

  readIfSendable(place: Place, read: () => SchemaNode): SchemaNode | undefined {
    if (place.requiredOnly && !place.isUnionMember) return undefined;
    const { length } = this.leftOut;
    const result = this.cache.attempt(read);
    if (!(result instanceof Unsendable)) return result;
    this.leftOut.length = length;
    // Prisma's `Decimal` and `JsonNull` stand beside plain values that say the same.
    if (!(place.isUnionMember && isInPrisma(place))) this.leftOut.push({ place, cause: result });
    return undefined;
  }

  refuse(place: Place, ...refusal: Refusal): SchemaNode {
    if (this.output) throw new ReadAborted();
    const [cause, , kind] = refusal;
    if (kind === "unsendable" && this.cache.isAttempting) throw new Unsendable(place, cause);
    this.diagnostics.push(refusalAt(place, refusal));
    return new UnknownType(false);
  }

  warn(place: Place, refusal: Refusal): void {
    this.warnings.set(place.declaration ?? place, { ...refusalAt(place, refusal), severity: "warning" });
  }

  leaveOut(place: Place, reason: string): void {
    this.leftOut.push({ place, cause: { place, reason } });
  }

  /** Comments that all choices share go on the union. Those that only some share go on a union inside it. */
  private readChoices(all: Choice[], place: Place, alias?: string): SchemaNode {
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
      return documented(this.cached(choices, name, place, member), docs);
    }
    const union = () => unionOf(this.readGroups(choices, place));
    const isShort = this.output || choices.length < LONG_UNION;
    const isInline = isShort && choices.every(({ type }) => isPrimitive(type));
    return documented(isInline ? union() : this.cached(choices, alias, place, union), docs);
  }

  /** Reads the members of a union, grouped by their outermost comment. */
  private readGroups(choices: Choice[], place: Place): SchemaNode[] {
    const byComment = new Map<object, Choice[]>();
    for (const choice of choices) {
      const key = choice.origin.docs[0]?.node ?? choice;
      cached(byComment, key, () => []).push(choice);
    }
    const groups = [...byComment.values()];
    const models = groups.map((group) => {
      const read = () => this.readChoices(group, place);
      return this.output ? read() : this.readIfSendable({ ...place, isUnionMember: true }, read);
    });
    // If nothing but `null` is left, the union as a whole cannot be sent. Reading a failed member again reports that.
    const isNull = (group: Choice[]) => group.every(({ type }) => type.flags & ts.TypeFlags.Null);
    const failed = groups[models.indexOf(undefined)];
    if (failed && groups.every((group, index) => !models[index] || isNull(group)))
      return [this.readChoices(failed, place)];
    return models.filter((model) => model !== undefined);
  }

  private cached(
    choices: Choice[],
    name: string | undefined,
    place: Place,
    read: () => SchemaNode,
  ): SchemaNode {
    const key = choices
      .map(({ type, origin }) => `${idOf(fieldFilter(type) ?? type)}:${fingerprint(this.tracer, origin)}`)
      .join("|");
    const hasNoRelation = choices.every(({ type }) => isPrimitive(type) || fieldFilter(type));
    const depth = hasNoRelation ? 0 : Math.min(place.relationDepth ?? 0, MAX_RELATION_DEPTH + 1);
    const { binding, isDeclaredFromModel } = place.parameter ?? {};
    // What the caller supplies is missing from this one use of the type.
    const use = place.path === "" && binding?.members ? idOf(binding) : isDeclaredFromModel === true;
    return this.cache.get(`${key}/${use}/${depth}`, name, labelOf(name, place), read);
  }
}
