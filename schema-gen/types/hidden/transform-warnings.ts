import type { ts } from "../../compiler.js";
import { diagnosticAt, type Diagnostic } from "../../diagnostic.js";
import { optionOf, transformerCalls } from "./marks.js";
import { visibleProperties } from "./members.js";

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
