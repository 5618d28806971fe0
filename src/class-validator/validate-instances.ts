import type { Issue, Path } from "../arguments/issue.js";
import { cached } from "../json/cached.js";
import type { ValidationError, Validator } from "./plan.js";

const MAX_ISSUES = 100;

/** Runs class-validator once on each instance in `root`, whether or not its parent has `@ValidateNested`. */
export async function validateInstances(root: unknown, validator: Validator): Promise<Issue[]> {
  const issues: Issue[] = [];
  for (const { instance, path } of instancesIn(root, validator)) {
    const errors = await validator.validate(instance, { forbidUnknownValues: false });
    collect(errors, instance, path, issues);
    if (issues.length >= MAX_ISSUES) break;
  }
  return issues.slice(0, MAX_ISSUES);
}

/** The instances with validators that class-validator would not reach from another one. */
function instancesIn(root: unknown, validator: Validator): { instance: object; path: Path }[] {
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
    const Class: unknown = (Object.getPrototypeOf(value) as object | null)?.constructor ?? Object;
    const rules = cached(rulesByClass, Class, () =>
      storage.getTargetValidationMetadatas(Class, "", false, false),
    );
    if (rules.length > 0 && !isReached) found.push({ instance: value, path });
    for (const [key, member] of Object.entries(value)) {
      const isNested = rules.some(
        ({ type, propertyName }) => type === "nestedValidation" && propertyName === key,
      );
      visit(member, [...path, key], isNested);
    }
  }

  visit(root, [], false);
  return found;
}

function collect(errors: readonly ValidationError[], holder: unknown, parent: Path, issues: Issue[]): void {
  for (const { property, value, constraints = {}, children = [] } of errors) {
    const path = [...parent, Array.isArray(holder) || holder instanceof Set ? Number(property) : property];
    for (const [name, message] of Object.entries(constraints)) {
      if (checksTextOf(value, name)) continue;
      // A custom validator need not have a message.
      issues.push({ path, message: message || `does not pass the check ${name}` });
    }
    collect(children, value, path, issues);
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
