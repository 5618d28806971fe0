import { ts } from "../../schema-gen/compiler.js";

const HOISTED = new Set(["mock", "unmock", "deepUnmock", "enableAutomock", "disableAutomock"]);

/** Moves top-level `jest.mock(…)` calls above the imports, as babel-jest and ts-jest do. */
export const hoistJestMocks: ts.TransformerFactory<ts.SourceFile> = () => (source) => {
  const rank = (statement: ts.Statement): number => {
    if (ts.isExpressionStatement(statement)) {
      if (ts.isStringLiteral(statement.expression)) return 0;
      if (isMockCall(statement.expression)) return 2;
    }
    const specifier = ts.isImportDeclaration(statement) && statement.moduleSpecifier;
    return specifier && ts.isStringLiteral(specifier) && specifier.text === "@jest/globals" ? 1 : 3;
  };
  if (!source.statements.some((statement) => rank(statement) === 2)) return source;
  const statements = source.statements.toSorted((a, b) => rank(a) - rank(b));
  return ts.factory.updateSourceFile(source, statements);
};

function isMockCall(node: ts.Expression): boolean {
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return false;
  const { name, expression: receiver } = node.expression;
  return (
    HOISTED.has(name.text) && (ts.isIdentifier(receiver) ? receiver.text === "jest" : isMockCall(receiver))
  );
}
