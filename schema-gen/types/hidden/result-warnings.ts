import { ts } from "../../compiler.js";
import { diagnosticAt, type Diagnostic } from "../../diagnostic.js";
import { isDependency } from "../type-facts.js";
import { optionOf, transformerCalls } from "./marks.js";
import { exposedGetters, hiddenMembers, visibleProperties } from "./members.js";

/** Warns of each `@Transform` that is meant for results only. It often masks a secret, and toolcrib does not run it. */
export function transformWarnings(checker: ts.TypeChecker, type: ts.Type): Diagnostic[] {
  if (type.getProperty("toJSON")) return [];
  return visibleProperties(checker, type).flatMap((property) =>
    transformerCalls(checker, property, "Transform")
      .filter((call) => optionOf(checker, call, "toPlainOnly"))
      .map((call) =>
        diagnosticAt(
          call,
          "warning",
          `\`@Transform\` on \`${property.name}\` does not run on a tool's result unless the policy has \`serialize: instanceToPlain\`.`,
          "Set that, or give the class `toJSON() { return instanceToPlain(this); }`, which also silences this warning.",
        ),
      ),
  );
}

/** Warns of a class that keeps all its data in private members behind getters, and so has `{}` as its JSON. */
export function emptyJsonWarnings(checker: ts.TypeChecker, type: ts.Type): Diagnostic[] {
  const name = type.getSymbol()?.declarations?.find(ts.isClassLike)?.name;
  if (!name || isDependency(name.getSourceFile()) || type.getProperty("toJSON")) return [];
  const visible = visibleProperties(checker, type);
  const hasOnlyGetters =
    visible.length > 0 && visible.every(({ flags }) => flags & ts.SymbolFlags.GetAccessor);
  if (!hasOnlyGetters || exposedGetters(checker, type).length > 0) return [];
  if (hiddenMembers(checker, type).members.size === 0) return [];
  const message = `a \`${name.text}\` in a tool's result is \`{}\`, because its data is private and JSON has no getters.`;
  return [diagnosticAt(name, "warning", message, "Give the class a `toJSON()` that returns what to show.")];
}
