// Compares the `return` expressions of a tool with its return type.
import { ts } from "../../compiler.js";
import { transformerExport } from "../hidden/marks.js";
import { hiddenMembers } from "../hidden/members.js";
import { returnedTypes, unwrapToolResult } from "../result-types.js";
import { definedMembers, idOf, isDependency, isPrimitive } from "../type-facts.js";
import { jsonSignature, listedMembers } from "./listed-members.js";
import { isUntyped } from "./result-classes.js";

/** Both types may be recursive, or a library's. Literals that people write are seldom deeper than this. */
const MAX_DEPTH = 5;

/** What the body of a tool shows about its results. */
export interface ReturnedValues {
  /** The paths of members that a `return` expression has and the type does not list. */
  readonly unlisted: readonly string[];
  /** The types of values that are returned where the type says nothing. They still say what is hidden. */
  readonly untyped: readonly ts.Type[];
  /** True if it calls `instanceToPlain`, so that a plain object has been through its transforms. */
  readonly isTransformed: boolean;
}

/** Reads the body of a function whose results have the `declared` types. */
export function returnedValues(
  checker: ts.TypeChecker,
  declared: readonly ts.Type[],
  declaration: ts.Node,
): ReturnedValues {
  const unlisted = new Set<string>();
  const untyped = new Set<ts.Type>();
  const seen = new Set<string>();
  const objectsOf = (type: ts.Type | undefined): ts.Type[] =>
    (type ? definedMembers(type) : []).filter(
      (each) => isUntyped(each) || (each.flags & ts.TypeFlags.StructuredType && !isPrimitive(each)),
    );

  function match(targets: readonly ts.Type[], sources: readonly ts.Type[], path: readonly string[]): void {
    for (const source of sources.filter((each) => !targets.includes(each) && !isUntyped(each))) {
      const fitting = targets.filter(
        (target) => targets.length === 1 || checker.isTypeAssignableTo(source, target),
      );
      const key = [source, ...fitting].map(idOf).join();
      if (fitting.length === 0 || seen.has(key) || path.length > MAX_DEPTH) continue;
      seen.add(key);
      const isOpen = fitting.some((target) => isUntyped(target) || target.getStringIndexType());
      if (isOpen) untyped.add(source);
      else if (checker.isArrayType(source))
        match(
          fitting.flatMap((each) => objectsOf(each.getNumberIndexType())),
          objectsOf(source.getNumberIndexType()),
          path,
        );
      else if (!fitting.some((target) => jsonSignature(checker, target))) matchMembers(fitting, source, path);
    }
  }

  function matchMembers(targets: readonly ts.Type[], source: ts.Type, path: readonly string[]): void {
    // Of an error nothing leaves, whatever its type lists.
    if (source.getProperty("stack") && source.getProperty("message")) return;
    const all = targets.flatMap((target) => listedMembers(checker, target));
    for (const { symbol, type } of listedMembers(checker, source)) {
      const { name, declarations = [] } = symbol;
      const listed = all.filter((each) => each.symbol.name === name);
      const isMeant = targets.some((target) => {
        const { members, closed } = hiddenMembers(checker, target);
        return (
          closed ||
          members.has(name) ||
          target.getProperty(name) ||
          (/^\d+$/.test(name) && target.getNumberIndexType())
        );
      });
      // A document's type lists what its ORM may add.
      const isLibrarys =
        source.getProperty("toJSON") && declarations.every((node) => isDependency(node.getSourceFile()));
      if (listed.length > 0)
        match(
          listed.flatMap((each) => objectsOf(each.type)),
          objectsOf(type),
          [...path, name],
        );
      else if (!isMeant && !isLibrarys) unlisted.add([...path, name].join("."));
    }
  }

  const targets = declared.flatMap(objectsOf);
  // Checking a body takes time, and says nothing where the result is a primitive or the type was inferred from it.
  const isWritten = (declaration as ts.SignatureDeclaration).type !== undefined;
  if (targets.length > 0 && isWritten)
    match(
      targets,
      returnedTypes(checker, declaration)
        .flatMap(objectsOf)
        .flatMap((each) => unwrapToolResult(checker, each))
        .flatMap(objectsOf),
      [],
    );
  const calls = targets.length > 0 ? plainingCalls(checker, declaration) : [];
  return {
    unlisted: [...unlisted].sort(),
    untyped: [
      ...untyped,
      ...calls.flatMap((call) => call.arguments.slice(0, 1).map((value) => checker.getTypeAtLocation(value))),
    ],
    isTransformed: calls.some(({ expression }) => expression.getText() !== "JSON.stringify"),
  };
}

/** The calls in a function that drop a value's class and type: `instanceToPlain(x)` and `JSON.parse(JSON.stringify(x))`. */
function plainingCalls(checker: ts.TypeChecker, node: ts.Node): ts.CallExpression[] {
  const calleeOf = (call: ts.Node): string => (ts.isCallExpression(call) ? call.expression.getText() : "");
  const callee = calleeOf(node);
  // Resolving every callee would check the whole body.
  const isPlaining = callee.endsWith("ToPlain")
    ? transformerExport(checker, (node as ts.CallExpression).expression) !== undefined
    : callee === "JSON.stringify" && calleeOf(node.parent) === "JSON.parse";
  const found = isPlaining ? [node as ts.CallExpression] : [];
  ts.forEachChild(node, (child) => void found.push(...plainingCalls(checker, child)));
  return found;
}
