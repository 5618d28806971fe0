import { ts } from "../compiler.js";
import { quote } from "../emit/literal.js";
import { languageOf } from "../project/language.js";
import { specifierOf } from "./generated-imports.js";
import type { TextEdit } from "./text-edit.js";

/** `text` as a string literal in the quotes of `model`. */
export function quotedLike(model: ts.Node | undefined, text: string): string {
  const quoted = quote(text);
  return model?.getText().startsWith("'") && !/['"]/.test(text) ? `'${quoted.slice(1, -1)}'` : quoted;
}

/** The statement that a new import goes after: the last import above `firstUse`, or else the last directive. */
export function importAnchor({ statements }: ts.SourceFile, firstUse: number): ts.Statement | undefined {
  const firstCode = statements.findIndex(
    (each) => !ts.isExpressionStatement(each) || !ts.isStringLiteral(each.expression),
  );
  // Compiled to CommonJS, an import runs where it stands.
  return (
    statements.findLast((each) => each.end <= firstUse && specifierOf(each)) ?? statements[firstCode - 1]
  );
}

/** Adds an import below the others that come before `firstUse`, and in their style. */
export function addImport(
  source: ts.SourceFile,
  alias: string,
  specifier: string,
  firstUse: number,
): TextEdit {
  const { text } = source;
  const imports = source.statements.filter(specifierOf);
  const anchor = importAnchor(source, firstUse);
  const model = anchor && specifierOf(anchor) ? anchor : imports[0];
  const from = quotedLike(model && specifierOf(model), specifier);
  let line = `import * as ${alias} from ${from}`;
  if (languageOf(source) === "commonjs") line = `const ${alias} = require(${from})`;
  else if (imports.some(ts.isImportEqualsDeclaration) && imports.every(isTypeOrRequire)) {
    line = `import ${alias} = require(${from})`;
  }
  if (!model || model.getText().endsWith(";")) line += ";";

  const breakAfter = (offset: number): string =>
    (/\r\n|\n|\r/.exec(text.slice(offset)) ?? /\r\n|\r/.exec(text))?.[0] ?? "\n";
  if (!anchor) {
    const shebang = ts.getShebang(text)?.length;
    const at = shebang ?? 0;
    return { start: at, end: at, text: shebang ? breakAfter(at) + line : line + breakAfter(at) };
  }
  const end = ts.getTrailingCommentRanges(text, anchor.end)?.at(-1)?.end ?? anchor.end;
  const blank = /^[ \t]*(?=[\r\n]|$)/.exec(text.slice(end))?.[0];
  if (blank === undefined) return { start: anchor.end, end: anchor.end, text: ` ${line}` };
  const at = end + blank.length;
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", anchor.getStart()) + 1))?.[0] ?? "";
  return { start: at, end: at, text: breakAfter(at) + indent + line };
}

/** Removes an import, with its line if nothing else is on it. */
export function removeImport(statement: ts.Statement): TextEdit {
  const { text } = statement.getSourceFile();
  const start = statement.getStart();
  const before = /(?<=^|[\r\n])[ \t]*$/.exec(text.slice(0, start))?.[0];
  const after = /^[ \t]*(?:\r\n|\n|\r|$)/.exec(text.slice(statement.end))?.[0];
  if (before === undefined || after === undefined) return { start, end: statement.end, text: "" };
  return { start: start - before.length, end: statement.end + after.length, text: "" };
}

function isTypeOrRequire(statement: ts.Statement): boolean {
  return (
    !ts.isImportDeclaration(statement) || statement.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword
  );
}
