import type { ResultPlan } from "../../../src/arguments/result-plan.js";
import { listed } from "../../../src/json/shorten.js";
import { ts } from "../../compiler.js";
import { diagnosticAt, type Diagnostic } from "../../diagnostic.js";
import type { ClassReference } from "../dto/class-reference.js";
import { hiddenMembers, visibleProperties } from "../hidden/members.js";
import type { Tracer } from "../origins/tracer.js";
import { resultTypes, unwrapToolResult } from "../result-types.js";
import { isStreamOrBody, mayBeText, streamItems } from "../stream-types.js";
import { definedMembers, isDependency, unionType } from "../type-facts.js";
import { listedMembers } from "./listed-members.js";
import { ResultPlanner } from "./planner.js";
import { ResultClasses } from "./result-classes.js";
import { returnedValues } from "./returned-values.js";

/** What a return type lets leave. */
export interface PlannedResult {
  readonly result?: ResultPlan;
  /** The classes that `result` refers to. */
  readonly classes?: ClassReference[];
  readonly diagnostics: Diagnostic[];
}

/** Plans the results of a tool whose schemas are linked at `site`. */
export function planResult(
  tracer: Tracer,
  signature: ts.Signature,
  declaration: ts.SignatureDeclaration,
  site: ts.Node,
): PlannedResult {
  const { checker } = tracer;
  const plain: ts.Type[] = [];
  const drained: ts.Type[] = [];
  const results = resultTypes(checker, signature).flatMap(definedMembers);
  for (const type of results.flatMap((each) => unwrapToolResult(checker, each))) {
    const items = streamItems(checker, type, declaration);
    drained.push(...(items ?? []));
    // Bytes may turn out to be JSON, of which the type says nothing.
    if (
      items
        ? mayBeText(type, unionType(checker, items)) && items.some((item) => item.getProperty("byteLength"))
        : isStreamOrBody(checker, type)
    )
      plain.push(checker.getUnknownType());
    // A user's own type may only look like a stream, as a store with a `subscribe` method does.
    else if (!items || !isFromLibrary(tracer, type)) plain.push(type);
  }
  const classes = new ResultClasses(tracer.program, site);
  const returned = returnedValues(checker, plain, declaration);
  const planner = new ResultPlanner(tracer, classes, returned);
  const { plan, depth } = planner.plan(plain, drained);

  const diagnostics = [...planner.types].flatMap((type) => emptyClassAdvice(checker, type));
  const advise = (message: string, remedy: string): void =>
    void diagnostics.push(diagnosticAt(declaration.type ?? declaration, "warning", message, remedy));
  if (returned.unlisted.length > 0) {
    const names = listed(returned.unlisted, (name) => `\`${name}\``, 200);
    advise(
      `the return type does not list ${names}, which the model will not get.`,
      "List what it should get, or remove the annotation. To leave a member out on purpose, use `Pick` or `Omit`.",
    );
  }
  if (depth !== undefined) {
    advise(
      `the return type expands without end or is very large, so members more than ${depth} levels deep are not sent.`,
      "Return a smaller type. A generic type should hold itself only with the same type arguments.",
    );
  }
  return { result: plan, ...(classes.references.length > 0 && { classes: classes.references }), diagnostics };
}

function isFromLibrary(tracer: Tracer, type: ts.Type): boolean {
  const { declarations = [] } = type.getSymbol() ?? {};
  return declarations.some((node) => tracer.isPlatform(node) || isDependency(node.getSourceFile()));
}

/** Warns of a class that keeps all its data in private members behind getters, and so has `{}` as its JSON. */
function emptyClassAdvice(checker: ts.TypeChecker, type: ts.Type): Diagnostic[] {
  const name = type.getSymbol()?.declarations?.find(ts.isClassLike)?.name;
  if (!name || isDependency(name.getSourceFile()) || type.getProperty("toJSON")) return [];
  const hasGetters = visibleProperties(checker, type).some(({ flags }) => flags & ts.SymbolFlags.GetAccessor);
  if (
    !hasGetters ||
    listedMembers(checker, type).length > 0 ||
    hiddenMembers(checker, type).members.size === 0
  )
    return [];
  const message = `a \`${name.text}\` in a tool's result is \`{}\`, because its data is private and JSON has no getters.`;
  return [diagnosticAt(name, "warning", message, "Give the class a `toJSON()` that returns what to show.")];
}
