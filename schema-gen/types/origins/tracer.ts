import { ts } from "../../compiler.js";
import { isPrismaClient } from "../dependencies.js";
import { docsOf, lenient, type Doc } from "../docs/doc.js";
import { isJSDocWrapper, writtenType } from "../docs/jsdoc-types.js";
import { bare } from "../docs/literal-value.js";
import { ownExportName } from "../own-export.js";
import { withSchemaMark } from "../standard/schema-mark.js";
import { isPrimitive, membersOf, regular, symbolAt } from "../type-facts.js";
import { traceConditional, traceIntrinsic } from "./conditional.js";
import { bind, bounded, intersect, NO_SCOPE, OPAQUE, referenceName, withDocs } from "./origin.js";
import type { Leaf, TypeSyntax, Scope } from "./origin.js";
import { indexedOrigins, keyOrigins } from "./projections.js";
import type { TraceContext } from "./trace-context.js";
import { unionDocs, withoutPartDescriptions } from "./union-docs.js";

// Recursive conditional types never end when both branches are followed.
const MAX_DEPTH = 80;
const MAX_STEPS = 50_000;

/** The tag tracer: follows type syntax through aliases and generics to find doc tags. There is one for each program. */
export class Tracer implements TraceContext {
  readonly checker: ts.TypeChecker;
  work = 0;
  /** Is told of all work, and may stop it by throwing. */
  onSteps: ((steps: number) => void) | undefined;
  private readonly closed = new Map<ts.Node, boolean>();
  private readonly traced = new Map<ts.Node, TypeSyntax[]>();
  private depth = 0;
  private steps = 0;

  constructor(readonly program: ts.Program) {
    this.checker = program.getTypeChecker();
  }

  trace(node: ts.Node | undefined, scope: Scope): TypeSyntax[] {
    if (!node) return OPAQUE;
    const known = this.traced.get(node);
    if (known) return known;
    if (this.depth === 0) this.steps = 0;
    if (this.depth > MAX_DEPTH || ++this.steps > MAX_STEPS) return OPAQUE;
    const closed = this.isClosed(node);
    let origins: TypeSyntax[];
    this.depth++;
    try {
      origins = bounded(this.unfold(node, closed ? NO_SCOPE : scope));
    } finally {
      this.depth--;
    }
    this.charge(1 + origins.length);
    const [only] = origins;
    if (closed && only && origins.length === 1) {
      const type = this.typeOf(node);
      const leaves = only.leaves.length === 1 ? only.leaves.map((leaf) => ({ ...leaf, type })) : only.leaves;
      origins = [{ ...only, type, leaves }];
    }
    if (closed) origins = withSchemaMark(this, node, origins);
    // A comment may stand inside a type, as on a tuple's element. One at the start of the parent node is the parent's.
    const hasOwnComment = ts.isTypeNode(node) && !ts.isUnionTypeNode(node) && node.pos !== node.parent.pos;
    if (hasOwnComment) origins = withDocs(docsOf(node), origins);
    if (closed) this.traced.set(node, origins);
    return origins;
  }

  charge(steps: number): void {
    this.work += steps;
    this.onSteps?.(steps);
  }

  traceDeclared(declaration: ts.Node | undefined, scope: Scope): TypeSyntax[] {
    if (
      declaration &&
      (ts.isClassLike(declaration) || (ts.isFunctionLike(declaration) && !ts.isAccessor(declaration)))
    ) {
      return [{ leaves: [{ node: declaration, scope }], docs: [] }];
    }
    if (declaration && ts.isShorthandPropertyAssignment(declaration)) {
      const value = this.checker.getShorthandAssignmentValueSymbol(declaration);
      return this.traceDeclared(value?.valueDeclaration, scope);
    }
    const type = declaration && writtenType(declaration);
    const { initializer } = (declaration ?? {}) as { initializer?: ts.Node };
    // `mode = Mode.Slow` has the type of the whole enum, so it gets the enum's comment and order.
    const value = initializer && !type && ts.isParameter(initializer.parent) && this.typeOf(initializer);
    if (value && value.flags & ts.TypeFlags.EnumLiteral) {
      return this.traceSymbol(this.checker.getBaseTypeOfLiteralType(value).symbol, [], scope);
    }
    return this.trace(type ?? initializer, scope);
  }

  traceDocumented(declaration: ts.Node, scope: Scope): TypeSyntax[] {
    return withDocs(docsOf(declaration), this.traceDeclared(declaration, scope));
  }

  traceSymbol(symbol: ts.Symbol | undefined, given: readonly ts.Node[], outer: Scope): TypeSyntax[] {
    const declarations = symbol?.declarations?.filter(isTypeDeclaration) ?? [];
    const [declaration] = declarations;
    if (!symbol || !declaration) return OPAQUE;
    const scope = new Map<ts.Symbol, () => TypeSyntax[]>();
    const parameters = ts.isEnumDeclaration(declaration)
      ? []
      : ts.getEffectiveTypeParameterDeclarations(declaration);
    parameters.forEach((parameter, index) => {
      const argument = given[index];
      const key = this.checker.getSymbolAtLocation(parameter.name);
      let origins: TypeSyntax[] | undefined;
      const trace = () => (argument ? this.trace(argument, outer) : this.trace(parameter.default, scope));
      if (key) scope.set(key, () => (origins ??= trace()));
    });
    const docs = declarations.flatMap((each) => this.docsOfType(each, symbol));
    if (ts.isTypeAliasDeclaration(declaration) || ts.isJSDocTypedefTag(declaration)) {
      return withDocs(docs, this.trace(writtenType(declaration), scope));
    }
    return [{ leaves: [{ node: declaration, scope }], docs }];
  }

  closedType(node: ts.Node): ts.Type | undefined {
    return this.isClosed(node) ? this.typeOf(node) : undefined;
  }

  isPlatform(node: ts.Node): boolean {
    const source = node.getSourceFile();
    return this.program.isSourceFileDefaultLibrary(source) || source.fileName.includes("/@types/node/");
  }

  private typeOf(node: ts.Node): ts.Type {
    const { checker } = this;
    const written = ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node);
    return regular(written ? checker.getTypeFromTypeNode(node) : checker.getTypeAtLocation(node));
  }

  /** The comments on a named type. The prose on `Int` or on a utility such as `DeepPartial` is no help to a model. */
  private docsOfType(declaration: ts.Declaration, symbol: ts.Symbol): Doc[] {
    if (this.isPlatform(declaration)) return [];
    const docs = docsOf(declaration);
    if (docs.length === 0) return docs;
    const utility =
      ts.isTypeAliasDeclaration(declaration) &&
      declaration.typeParameters &&
      !ts.isTypeLiteralNode(declaration.type);
    if (!utility && !ownExportName(symbol, this.checker)) return docs;
    const isAboutValues = ({ name }: { name: string }) => !/^(?:example|description|deprecated)$/.test(name);
    return docs.map((doc) => ({ ...doc, description: "", tags: doc.tags.filter(isAboutValues) }));
  }

  private unfold(node: ts.Node, scope: Scope): TypeSyntax[] {
    const name = referenceName(node);
    if (name) {
      // Prisma's `XOR` and `AtLeast` are slow to follow, and only rearrange properties that keep their declarations.
      if ((node as ts.NodeWithTypeArguments).typeArguments && isPrismaClient(node.getSourceFile()))
        return OPAQUE;
      // In JSDoc, `Object<K, V>` means `Record<K, V>`.
      const isRecord = node.flags & ts.NodeFlags.JSDoc && /^Object\.?</.test(node.getText());
      const symbol = isRecord
        ? this.checker.resolveName("Record", undefined, ts.SymbolFlags.Type, false)
        : symbolAt(name, this.checker);
      if (symbol && symbol.flags & ts.SymbolFlags.TypeParameter) return scope.get(symbol)?.() ?? OPAQUE;
      return this.traceSymbol(symbol, (node as ts.NodeWithTypeArguments).typeArguments ?? [], scope);
    }
    if (node.kind === ts.SyntaxKind.NeverKeyword) return [];
    if (node.kind === ts.SyntaxKind.IntrinsicKeyword) return traceIntrinsic(this, node, scope);
    if (ts.isThisTypeNode(node)) {
      return [{ leaves: [{ node: ts.findAncestor(node, isTypeDeclaration) ?? node, scope }], docs: [] }];
    }
    if (ts.isParenthesizedTypeNode(node) || ts.isOptionalTypeNode(node) || ts.isNamedTupleMember(node)) {
      return this.trace(node.type, scope);
    }
    if (isJSDocWrapper(node)) return this.trace(node.type, scope);
    if (ts.isUnionTypeNode(node)) {
      const { whole, members } = unionDocs(node);
      const origins = node.types.flatMap((type, index) =>
        withDocs(members[index] ?? [], this.trace(type, scope)),
      );
      return withDocs(whole, origins);
    }
    if (ts.isIntersectionTypeNode(node))
      return intersect(withoutPartDescriptions(node.types.map((part) => this.trace(part, scope))));
    if (ts.isTypeOperatorNode(node)) {
      const operand = this.trace(node.type, scope);
      return node.operator === ts.SyntaxKind.KeyOfKeyword ? keyOrigins(this, operand) : operand;
    }
    if (ts.isIndexedAccessTypeNode(node)) {
      return indexedOrigins(this, this.trace(node.objectType, scope), this.trace(node.indexType, scope));
    }
    if (ts.isConditionalTypeNode(node)) return traceConditional(this, node, scope);
    if (ts.isMappedTypeNode(node)) return this.unfoldMapped(node, scope);
    if (ts.isTypeQueryNode(node)) return this.unfoldValue(node.exprName, node.typeArguments, scope);
    if (ts.isTypePredicateNode(node) && node.type) return this.trace(node.type, scope);
    if (ts.isAssertionExpression(node) && !ts.isConstTypeReference(node.type))
      return this.trace(node.type, scope);
    if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) return this.unfoldValue(node);
    if (!ts.isTypeNode(node) && ts.isExpression(node) && bare(node) !== node)
      return this.trace(bare(node), scope);
    return [{ leaves: [{ node, scope }], docs: [] }];
  }

  /** The origins of a value's type. `given` are the type arguments, as in `typeof make<Int>`. */
  private unfoldValue(name: ts.Node, given: readonly ts.Node[] = [], outer = NO_SCOPE): TypeSyntax[] {
    const declared = given.length > 0 ? this.checker.getTypeAtLocation(name).getSymbol()?.declarations : [];
    let scope = NO_SCOPE;
    for (const generic of declared ?? []) {
      const parameters = ts.isFunctionLike(generic) || ts.isClassLike(generic) ? generic.typeParameters : [];
      parameters?.forEach((parameter, index) => {
        const origins = this.trace(given[index] ?? parameter.default, outer);
        scope = bind(scope, this.checker.getSymbolAtLocation(parameter.name), origins);
      });
    }
    const origins = this.traceDeclared(symbolAt(name, this.checker)?.valueDeclaration, NO_SCOPE);
    if (scope.size === 0) return origins;
    const scoped = (leaf: Leaf) => ({ ...leaf, scope: new Map([...leaf.scope, ...scope]) });
    return origins.map((origin) => ({ ...origin, leaves: origin.leaves.map(scoped) }));
  }

  /** `{ [K in keyof T]: ... }` distributes over the members of `T`, and leaves primitives, sets and maps as they are. */
  private unfoldMapped(node: ts.MappedTypeNode, scope: Scope): TypeSyntax[] {
    const { constraint } = node.typeParameter;
    const source = constraint && ts.isTypeOperatorNode(constraint) && this.parameterOf(constraint.type);
    const members = source && scope.get(source)?.();
    if (!source || !members) return [{ leaves: [{ node, scope }], docs: [] }];
    return members.map((member) => {
      const types = [member, ...member.leaves].flatMap(({ type }) => (type ? [type] : []));
      if (types.some((type) => membersOf(type).every(isPrimitive))) return member;
      if (member.leaves.some((leaf) => isCollection(leaf.node) && this.isPlatform(leaf.node))) return member;
      const leaf = { node, scope: bind(scope, source, [{ ...member, docs: [] }]) };
      return { leaves: [leaf], docs: lenient(member.docs) };
    });
  }

  parameterOf(node: ts.Node): ts.Symbol | undefined {
    const symbol = ts.isTypeReferenceNode(node) ? this.checker.getSymbolAtLocation(node.typeName) : undefined;
    return symbol && symbol.flags & ts.SymbolFlags.TypeParameter ? symbol : undefined;
  }

  /** Whether a node means the same in every scope: all its type parameters are declared inside it. */
  private isClosed(root: ts.Node): boolean {
    const isFree = (node: ts.Node): boolean => {
      if (ts.isBlock(node)) return false;
      if (ts.isThisTypeNode(node) || node.kind === ts.SyntaxKind.IntrinsicKeyword) return true;
      const declaration = ts.isInferTypeNode(node) ? node : this.parameterOf(node)?.declarations?.[0];
      if (!declaration) return ts.forEachChild(node, isFree) ?? false;
      const inferred = ts.isInferTypeNode(declaration) || ts.isInferTypeNode(declaration.parent);
      const owner = inferred ? ts.findAncestor(declaration, ts.isConditionalTypeNode) : declaration.parent;
      return !ts.findAncestor(owner, (ancestor) => ancestor === root);
    };
    let closed = this.closed.get(root);
    if (closed === undefined) this.closed.set(root, (closed = !isFree(root)));
    return closed;
  }
}

function isCollection(node: ts.Node): boolean {
  return ts.isInterfaceDeclaration(node) && /^(?:Readonly)?(?:Set|Map)$/.test(node.name.text);
}

function isTypeDeclaration(node: ts.Node) {
  return (
    ts.isTypeAliasDeclaration(node) ||
    ts.isJSDocTypedefTag(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isClassLike(node) ||
    ts.isEnumDeclaration(node)
  );
}
