import { ts } from "../../compiler.js";
import { basesOf } from "../origins/origin.js";
import { isCarriedOver, isPartial } from "../read/mapped-property.js";
import { isCallable } from "../type-facts.js";
import { optionsOf, valueOf } from "./decorator-arguments.js";
import { rulesOf, type Rule } from "./rules.js";

/** Rules of class-validator that check nothing themselves. */
const STRUCTURAL = /^(?:IsOptional|ValidateIf|ValidateNested|ValidatePromise|Allow)$/;

/** What the decorators and the initialiser of one property say. */
export interface DtoProperty {
  readonly symbol: ts.Symbol;
  /** Its own rules, then those of the properties that it overrides. */
  readonly rules: readonly Rule[];
  /** The checks that hold for it. Those of a subclass replace those of its base class. */
  readonly validators: readonly Rule[];
  /** Whether its own declaration says that it may be absent, with `@IsOptional` or `@ValidateIf` in place of a `?`. */
  readonly isOptionalByRule: boolean;
  /** Whether `PartialType` or `Partial` made it optional. It then has no default. */
  readonly isPartial: boolean;
  /** Whether `PartialType` added `@IsOptional()` to it, or to a property that it overrides. */
  readonly inheritsOptional: boolean;
  readonly initializer: ts.Expression | undefined;
}

/** Reads one property of a class, or of a type that is derived from one. */
export function dtoProperty(symbol: ts.Symbol, checker: ts.TypeChecker): DtoProperty {
  const chain = isCarriedOver(symbol) ? overrideChain(symbol, checker) : [];
  const declarations = [...new Set(chain.flatMap((each) => each.declarations ?? []))];
  const levels = declarations.map((each) =>
    rulesOf(each, checker).filter((rule) => isForInput(rule, checker)),
  );
  const rules = levels.flat();
  const isValidator = ({ library, name }: Rule) => library === "class-validator" && !STRUCTURAL.test(name);
  const [own] = declarations;
  const isMarked = own !== undefined && ts.isPropertyDeclaration(own) && own.questionToken !== undefined;
  const alwaysApplies = (rule: Rule) => rule.isCertain && !isGrouped(rule, checker);
  return {
    symbol,
    rules,
    validators: levels.find((level) => level.some(isValidator))?.filter(isValidator) ?? [],
    isOptionalByRule: !isMarked && (levels[0] ?? []).filter(isCondition).some(alwaysApplies),
    isPartial: isPartial(symbol),
    inheritsOptional: chain.some(isPartial),
    initializer: own && (ts.isPropertyDeclaration(own) || ts.isParameter(own)) ? own.initializer : undefined,
  };
}

/** Whether a rule lets its property be absent. */
export function isCondition({ name }: Rule): boolean {
  return name === "IsOptional" || name === "ValidateIf";
}

/** Whether a rule is only meant for certain `groups`. */
export function isGrouped({ args }: Rule, checker: ts.TypeChecker): boolean {
  const options = args.map((each) => optionsOf(each, checker));
  return options.some((each) => each?.has("groups") && !each.has("always"));
}

/** The first rule of a property that has this name. */
export function findRule({ rules }: DtoProperty, name: string): Rule | undefined {
  return rules.find((rule) => rule.name === name);
}

/** Whether a member is data that can be set on an instance, and not a method, a getter or private state. */
export function isSettable({ symbol, validators }: DtoProperty, checker: ts.TypeChecker): boolean {
  const { declarations = [] } = symbol;
  const isPrivate = (node: ts.Declaration) =>
    ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  if (symbol.name.startsWith("#") || (declarations.some(isPrivate) && validators.length === 0)) return false;
  if (declarations.some(ts.isGetAccessor) && !declarations.some(ts.isSetAccessor)) return false;
  return !isCallable(checker.getNonNullableType(checker.getTypeOfSymbol(symbol)));
}

/** Whether class-transformer would drop the property from its input. `owner` is the class that is built. */
export function isExcluded(property: DtoProperty, owner: ts.Node, checker: ts.TypeChecker): boolean {
  const exposed = findRule(property, "Expose");
  if (findRule(property, "Exclude")?.isCertain) return true;
  if (exposed) return optionsOf(exposed.args[0], checker)?.has("groups") === true;
  const classes = [owner, ...(property.symbol.declarations ?? []).map(({ parent }) => parent)];
  return classes
    .flatMap((each) => rulesOf(each, checker))
    .some((rule) => rule.name === "Exclude" && isForInput(rule, checker));
}

function isForInput({ library, name, args }: Rule, checker: ts.TypeChecker): boolean {
  if (library !== "class-transformer") return true;
  const options = optionsOf(args[name === "Transform" ? 1 : 0], checker);
  return valueOf(options?.get("toPlainOnly"), checker) !== true;
}

/** A property, and those of the same name in the base classes of the classes that declare it. */
function overrideChain(symbol: ts.Symbol, checker: ts.TypeChecker, seen = new Set<ts.Symbol>()): ts.Symbol[] {
  if (seen.has(symbol)) return [];
  seen.add(symbol);
  const inherited = (symbol.declarations ?? [])
    .filter(({ parent }) => ts.isClassLike(parent))
    .flatMap(({ parent }) => basesOf(parent))
    .flatMap((base) => checker.getTypeAtLocation(base).getProperty(symbol.name) ?? []);
  return [symbol, ...inherited.flatMap((each) => overrideChain(each, checker, seen))];
}
