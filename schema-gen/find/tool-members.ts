import { ts } from "../compiler.js";
import type { Context } from "./context.js";
import { libraryMarks } from "./library-marks.js";
import { decoratorUses, marksMethod, METHOD_DECORATORS } from "./own-decorators.js";
import { hasModifier } from "./own-use.js";
import { propertyName, readOption, readText, type Mark, type Option } from "./tool-options.js";

/** A tool, resource or prompt of a class, with the options of its bases and overrides merged. */
export interface ToolMember extends Mark {
  readonly key: string;
  /** The nearest declaration that has a mark. */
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
          kind: parent?.kind === "tool" ? parent.kind : mark.kind,
          uris: mark.uris?.length ? mark.uris : parent?.uris,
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
  const uses = decoratorUses(member, checker).filter(marksMethod);
  const kind = METHOD_DECORATORS.find((each) => uses.some(({ name }) => name === each));
  if (!kind) return undefined;
  const option = (key: "name" | "description"): Option | undefined =>
    uses
      .filter(({ name }) => name === kind)
      .map(({ call, given }) => readOption(call?.arguments[kind === "resource" ? 1 : 0], key, checker, given))
      .find(Boolean);
  const uris = uses
    .filter(({ name }) => name === "resource")
    .map(({ call, given }) => {
      const uri = call?.arguments[0];
      return (uri && readText(uri, checker, given)) ?? { node: member.name, value: "" };
    });
  const name = kind === "tool" ? option("name") : undefined;
  return { kind, name, hasDescription: option("description") !== undefined, uris };
}
