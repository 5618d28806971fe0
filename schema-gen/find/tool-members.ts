import { ts } from "../compiler.js";
import type { Context } from "./context.js";
import { libraryMarks } from "./library-marks.js";
import { decoratorUses } from "./own-decorators.js";
import { hasModifier } from "./own-use.js";
import { propertyName, readOption, type Mark, type Option } from "./tool-options.js";

/** A tool of a class, with the options of its bases and overrides merged. */
export interface ToolMember extends Mark {
  readonly key: string;
  /** The nearest declaration that has `@tool`. */
  readonly marked: ts.ClassElement;
  /** The declaration that runs: `marked`, or an override without `@tool`. */
  readonly running: ts.ClassElement;
}

/** The tools of the first class in `chain`, those of its bases first. */
export function toolMembers(context: Context, chain: readonly ts.ClassLikeDeclaration[]): ToolMember[] {
  const tools = new Map<string, ToolMember>();
  for (const declaration of chain.toReversed()) {
    const compiled = declaration.getSourceFile().isDeclarationFile
      ? libraryMarks(context, declaration)
      : undefined;
    for (const member of declaration.members) {
      const key = instanceKey(member, context.checker);
      if (key === undefined) continue;
      const parent = tools.get(key);
      const mark = compiled ? compiled.get(key) : markOf(member, context.checker);
      if (mark) {
        const hasDescription = mark.hasDescription || parent?.hasDescription === true;
        tools.set(key, {
          key,
          marked: member,
          running: member,
          name: mark.name ?? parent?.name,
          hasDescription,
        });
      } else if (parent && parent.marked.parent !== declaration && hasValue(member)) {
        tools.set(key, { ...parent, running: member });
      }
    }
  }
  return [...tools.values()];
}

function instanceKey(member: ts.ClassElement, checker: ts.TypeChecker): string | undefined {
  if (!member.name || ts.isPrivateIdentifier(member.name) || hasModifier(member, ts.ModifierFlags.Static)) {
    return undefined;
  }
  return propertyName(member.name, checker);
}

// `declare` and `abstract` members only restate a type.
function hasValue(member: ts.ClassElement): boolean {
  return (
    !hasModifier(member, ts.ModifierFlags.Abstract) &&
    !(ts.isPropertyDeclaration(member) && !member.initializer)
  );
}

function markOf(member: ts.ClassElement, checker: ts.TypeChecker): Mark | undefined {
  if (!ts.isMethodDeclaration(member)) return undefined;
  const uses = decoratorUses(member, "tool", checker);
  if (uses.length === 0) return undefined;
  const option = (key: "name" | "description"): Option | undefined =>
    uses.map(({ call, given }) => readOption(call?.arguments[0], key, checker, given)).find(Boolean);
  return { name: option("name"), hasDescription: option("description") !== undefined };
}
