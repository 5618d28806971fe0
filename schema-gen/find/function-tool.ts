import { ts } from "../compiler.js";
import type { Entry } from "../entry.js";
import { bare } from "../types/docs/literal-value.js";
import { fail, type Context } from "./context.js";
import { foundTool, toolName } from "./found-tool.js";
import { constantValue, hasModifier, isConst, symbolOf } from "./own-use.js";
import { readOption } from "./tool-options.js";

/** Reads `functionTool(fn, options)`. */
export function readFunctionTool(
  context: Context,
  call: ts.CallExpression,
  [argument, options]: readonly ts.Expression[],
): Entry | undefined {
  const { checker } = context;
  const type = argument && checker.getTypeAtLocation(argument);
  const signature = type?.getCallSignatures()[0]?.getDeclaration();
  if (!argument || !type || !signature) {
    const message = "functionTool needs a function whose type is known.";
    return fail(context, argument ?? call, message, "Pass a function, or correct its import.");
  }
  const node = bare(argument);
  if (ts.isMethodDeclaration(signature) && ts.isPropertyAccessExpression(node) && usesThis(signature)) {
    const remedy = "Put @tool on the method and @toolbox on its class, or wrap the call in a function.";
    return fail(context, node, `\`${node.getText()}\` is a method, and would lose its \`this\`.`, remedy);
  }
  // In `const add: Adder = (a, b) => …` the signature is the type's, but the names and comments are the function's.
  const value = constantValue(node, checker);
  const declaration = ts.isArrowFunction(value) || ts.isFunctionExpression(value) ? value : signature;

  const own = functionName(node, checker) ?? holderName(call);
  const name = toolName(context, readOption(options, "name", checker), { node, value: own });
  if (name === undefined) return undefined;
  const described = context.describer.describeTool({ name, declaration, type, value });
  const hasDescriptionOption = readOption(options, "description", checker) !== undefined;
  const tool = foundTool(context, { name, declaration, hasDescriptionOption }, described);
  return { kind: "function", name: own ?? name, schemas: [tool.schema], tools: [tool] };
}

/** The name of the `const` or the property whose value `node` is. */
export function holderName({ parent }: ts.Node): string | undefined {
  if (ts.isExpression(parent)) return bare(parent) === parent ? undefined : holderName(parent);
  const isHolder = isConst(parent) || ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent);
  return isHolder && "text" in parent.name ? parent.name.text : undefined;
}

function functionName(node: ts.Expression, checker: ts.TypeChecker): string | undefined {
  if (ts.isFunctionExpression(node)) return node.name?.text;
  if (!ts.isIdentifier(node) && !ts.isPropertyAccessExpression(node)) return undefined;
  const declaration = symbolOf(node, checker)?.valueDeclaration;
  if (declaration && ts.isParameter(declaration)) return undefined;
  const declared = declaration && ts.getNameOfDeclaration(declaration);
  if (declared && ts.isIdentifier(declared)) return declared.text;
  return ts.isIdentifier(node) ? node.text : node.name.text;
}

function usesThis(method: ts.MethodDeclaration): boolean {
  const search = (node: ts.Node): boolean | undefined =>
    node.kind === ts.SyntaxKind.ThisKeyword ||
    node.kind === ts.SyntaxKind.SuperKeyword ||
    ts.forEachChild(node, search);
  return method.body ? search(method.body) === true : !hasModifier(method, ts.ModifierFlags.Static);
}
