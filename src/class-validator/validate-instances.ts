import type { Issue, Path } from "../arguments/issue.js";
import { Refusal } from "../arguments/refusal.js";
import { cached } from "../json/cached.js";
import { derivedClassOf } from "./derived-class.js";
import type { DtoPlan, ValidationError, Validator } from "./plan.js";
import { MAX_ENTRIES } from "./prepare-input.js";

type Plans = ReadonlyMap<unknown, DtoPlan>;

const MAX_ISSUES = 100;

/**
 * Runs class-validator once on each instance in `root`, whether or not its parent has `@ValidateNested`.
 * `plans` has the plan of each. Throws a `Refusal` for a list that is too long to check.
 */
export async function validateInstances(
  root: unknown,
  plans: ReadonlyMap<object, DtoPlan>,
  validator: Validator,
): Promise<Issue[]> {
  const derived = [...plans].filter(([, plan]) => plan.parts);
  // class-validator finds an object's rules by its `constructor`.
  for (const [object, plan] of derived)
    Object.defineProperty(object, "constructor", {
      value: derivedClassOf(plan, validator),
      configurable: true,
    });
  const issues: Issue[] = [];
  for (const { instance, path } of instancesIn(root, plans, validator)) {
    const errors = await validator.validate(instance, { forbidUnknownValues: false });
    collect(errors, instance, path, plans, issues);
    if (issues.length >= MAX_ISSUES) break;
  }
  for (const [object] of derived) Reflect.deleteProperty(object, "constructor");
  return issues.slice(0, MAX_ISSUES);
}

/** The instances with validators that class-validator would not reach from another one. */
function instancesIn(root: unknown, plans: Plans, validator: Validator): { instance: object; path: Path }[] {
  const storage = validator.getMetadataStorage();
  const rulesByClass = new Map<unknown, ReturnType<typeof storage.getTargetValidationMetadatas>>();
  const found: { instance: object; path: Path }[] = [];
  const seen = new Set<object>();

  function visit(value: unknown, path: Path, isReached: boolean): void {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || seen.has(value)) return;
    seen.add(value);
    if (Array.isArray(value) || value instanceof Set || value instanceof Map) {
      const entries = value instanceof Set ? [...value].entries() : value.entries();
      for (const [key, item] of entries) visit(item, [...path, key as string | number], isReached);
      return;
    }
    const holder = plans.get(value)?.parts ? value : (Object.getPrototypeOf(value) as object | null);
    const Class: unknown = holder?.constructor ?? Object;
    const rules = cached(rulesByClass, Class, () =>
      storage.getTargetValidationMetadatas(Class, "", false, false),
    );
    if (rules.length > 0 && !isReached) found.push({ instance: value, path });
    for (const [key, member] of Object.entries(value)) {
      const own = rules.filter(({ propertyName }) => propertyName === key);
      if (
        Array.isArray(member) &&
        member.length > MAX_ENTRIES &&
        own.some(({ name }) => name === "arrayUnique")
      )
        throw new Refusal(`expected at most ${MAX_ENTRIES} items; got ${member.length}`, [...path, key]);
      visit(
        member,
        [...path, key],
        own.some(({ type }) => type === "nestedValidation"),
      );
    }
  }

  visit(root, [], false);
  return found;
}

function collect(
  errors: readonly ValidationError[],
  holder: unknown,
  parent: Path,
  plans: Plans,
  issues: Issue[],
): void {
  for (const { property, value, constraints = {}, children = [] } of errors) {
    if (value === undefined && plans.get(holder)?.withheld?.includes(property)) continue;
    const path = [...parent, Array.isArray(holder) || holder instanceof Set ? Number(property) : property];
    for (const [name, message] of Object.entries(constraints)) {
      if (checksTextOf(value, name)) continue;
      // A custom validator need not have a message.
      issues.push({ path, message: message || `does not pass the check ${name}` });
    }
    collect(children, value, path, plans, issues);
  }
}

/**
 * Whether a validator is for the text that stands for `value` in an HTTP request, as in `@IsNumberString() page: number`.
 * A tool gets the declared type, which the schema has checked.
 */
function checksTextOf(value: unknown, validator: string): boolean {
  if (value instanceof Date) return /^is(?:DateString|Iso8601|String)$/.test(validator);
  if (typeof value === "number") return validator === "isNumberString";
  return typeof value === "boolean" && validator === "isBooleanString";
}
