import { ts } from "../compiler.js";
import { constantValue, decoratorsOf, functionOf, ownName } from "./own-use.js";
import type { GivenArguments } from "./tool-options.js";

/** The decorators that mark a method. */
export const METHOD_DECORATORS = ["tool", "resource", "prompt"] as const;

/** One use of `toolbox`, `tool`, `resource` or `prompt` inside a decorator. */
export interface OwnDecorator {
  readonly name: (typeof METHOD_DECORATORS)[number] | "toolbox";
  /** The call that gives it arguments. With a preset such as `const careful = tool({…})`, it is elsewhere. */
  readonly call?: ts.CallExpression | undefined;
  /** What the functions on the way to it were called with. */
  readonly given: GivenArguments;
  /** Whether a condition decides if it is applied. */
  readonly isConditional: boolean;
}

/**
 * The uses of our decorators in a decorator: direct ones, and those in the constants and functions that it is
 * built from, such as `applyDecorators(tool, UseGuards(Admin))`.
 */
export function ownDecorators(decorator: ts.Expression, checker: ts.TypeChecker): OwnDecorator[] {
  const found: OwnDecorator[] = [];
  const seen = new Set<ts.Node>();
  const given = new Map<ts.Node, ts.Expression | undefined>();

  function visit(node: ts.Node, isConditional: boolean): void {
    // A class that a helper declares has tools of its own, and an object holds settings, not decorators.
    if (seen.has(node) || ts.isClassLike(node) || ts.isObjectLiteralExpression(node) || ts.isTypeNode(node))
      return;
    seen.add(node);
    const call = ts.isCallExpression(node) ? node : undefined;
    const reference = call?.expression ?? (isReference(node) ? node : undefined);
    const name = reference && ownName(reference, checker);
    const own = name === "toolbox" ? name : METHOD_DECORATORS.find((each) => each === name);
    if (own) {
      // tool(target, key, descriptor) applies it without options.
      const hasArguments = own === "toolbox" || own === "resource" || (call?.arguments.length ?? 0) < 2;
      found.push({ name: own, call: hasArguments ? call : undefined, given, isConditional });
    }
    if (name) return;
    const fn = reference && functionOf(reference, checker);
    if (call && fn && !seen.has(fn))
      fn.parameters.forEach((each, index) => given.set(each, call.arguments[index]));
    if (reference && !call) visit(fn ?? constantValue(reference, checker), isConditional);
    ts.forEachChild(node, (child) => visit(child, isConditional || isBranch(node)));
  }

  visit(decorator, false);
  return found;
}

/** The uses of our decorators among those of `node`. */
export function decoratorUses(node: ts.Node, checker: ts.TypeChecker): OwnDecorator[] {
  return decoratorsOf(node).flatMap(({ expression }) => ownDecorators(expression, checker));
}

/** Whether a use marks a method. */
export function marksMethod({ name }: OwnDecorator): boolean {
  return name !== "toolbox";
}

function isReference(node: ts.Node): node is ts.Identifier | ts.PropertyAccessExpression {
  if (!ts.isIdentifier(node)) return ts.isPropertyAccessExpression(node);
  return (node.parent as ts.NamedDeclaration).name !== node;
}

function isBranch(node: ts.Node): boolean {
  const { AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken } = ts.SyntaxKind;
  if (ts.isBinaryExpression(node))
    return [AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken].includes(node.operatorToken.kind);
  return ts.isIfStatement(node) || ts.isConditionalExpression(node) || ts.isSwitchStatement(node);
}
