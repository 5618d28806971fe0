import type { ts } from "../../compiler.js";
import type { TypeSyntax, Scope } from "./origin.js";

/** What the helpers in this folder need from the `Tracer` that calls them. */
export interface TraceContext {
  readonly checker: ts.TypeChecker;
  /** How many steps it has taken in all, so that a caller can keep a budget. */
  readonly work: number;
  /** Adds to `work`. It throws if a budget is spent. */
  charge(steps: number): void;
  /** The origins of a type node, or of an expression whose type is inferred. */
  trace(node: ts.Node | undefined, scope: Scope): TypeSyntax[];
  /** The origins of the type of a variable, parameter or property, without the declaration's own doc comment. */
  traceDeclared(declaration: ts.Node | undefined, scope: Scope): TypeSyntax[];
  /** Like `traceDeclared`, but with the declaration's own doc comment. */
  traceDocumented(declaration: ts.Node, scope: Scope): TypeSyntax[];
  /** The origins of a named type. `given` are its type arguments, written in the scope `outer`. */
  traceSymbol(symbol: ts.Symbol | undefined, given: readonly ts.Node[], outer: Scope): TypeSyntax[];
  /** The checker's type for a node, or `undefined` if the node uses a type parameter that is declared outside it. */
  closedType(node: ts.Node): ts.Type | undefined;
  /** Whether a node is in TypeScript's lib files or in `@types/node`. */
  isPlatform(node: ts.Node): boolean;
  /** The symbol of the type parameter that `node` refers to, if `node` is just such a reference. */
  parameterOf(node: ts.Node): ts.Symbol | undefined;
}
