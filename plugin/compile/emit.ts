import { compileFunction } from "node:vm";
import remapping from "@jridgewell/remapping";
import { MagicString } from "magic-string";
import { ts } from "../../schema-gen/compiler.js";
import { fromCompiler } from "../../schema-gen/project/project-config.js";
import type { EmitRequest, Output, SourceMap } from "../output.js";
import { hoistJestMocks } from "./hoist-jest-mocks.js";

const MODULE_KINDS = {
  preserve: ts.ModuleKind.Preserve,
  module: ts.ModuleKind.ESNext,
  // Unlike `CommonJS`, this keeps `import()`, which can then load an ES module.
  commonjs: ts.ModuleKind.Node16,
  "jest-module": ts.ModuleKind.ESNext,
  "jest-commonjs": ts.ModuleKind.CommonJS,
};

/** Applies the edits to a file and compiles it on its own, as `isolatedModules` allows. */
export function emit(request: EmitRequest): Output {
  const { path, text, format } = request;
  if (format === "detect") {
    const commonJs = emit({ ...request, format: "commonjs" });
    return parsesAsCommonJs(commonJs.code) ? commonJs : emit({ ...request, format: "module" });
  }
  const edited = applyWithMap(request);
  const mapThrough = (...maps: string[]): SourceMap => {
    const { names, mappings } = remapping(maps, () => null);
    return { version: 3, sources: [path], sourcesContent: [text], names, mappings: mappings as string };
  };
  if (format === "source")
    return { code: edited.code, map: mapThrough(edited.map), format, imports: [], diagnostics: [] };

  const imports: string[] = [];
  const {
    outputText,
    sourceMapText = "",
    diagnostics = [],
  } = ts.transpileModule(edited.code, {
    // The compiler would take the module format from `.mts` and `.cts`.
    fileName: path.replace(/\.[cm]([jt]s)$/, ".$1"),
    compilerOptions: { ...compilerOptionsFor(request), module: MODULE_KINDS[format] },
    reportDiagnostics: true,
    transformers: {
      before: format.startsWith("jest") ? [hoistJestMocks] : [],
      after: [collectImports(imports)],
    },
  });
  return {
    code: outputText.replace(/\/\/# sourceMappingURL=.*$/, ""),
    map: mapThrough(sourceMapText, edited.map),
    format,
    imports,
    diagnostics: diagnostics
      .filter(({ file }) => file)
      .map((error) => ({ ...fromCompiler(error, "Correct the syntax error."), file: path })),
  };
}

/** In CommonJS these statements have become calls of `require`, so each is traced back to the source. */
function collectImports(found: string[]): ts.TransformerFactory<ts.SourceFile> {
  return () => (source) => {
    for (const node of source.statements.map((statement) => ts.getOriginalNode(statement))) {
      const from = (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) && node.moduleSpecifier;
      if (from && ts.isStringLiteral(from)) found.push(from.text);
    }
    return source;
  };
}

function applyWithMap({ path, text, edits }: EmitRequest): { code: string; map: string } {
  const edited = new MagicString(text);
  for (const { start, end, text: added } of edits) {
    if (start === end) edited.appendLeft(start, added);
    else edited.update(start, end, added);
  }
  return { code: edited.toString(), map: edited.generateMap({ source: path, hires: true }).toString() };
}

function compilerOptionsFor({ options, format }: EmitRequest): ts.CompilerOptions {
  const keepsJsx = options.jsx === ts.JsxEmit.Preserve || options.jsx === ts.JsxEmit.ReactNative;
  const jsxForNode = keepsJsx ? ts.JsxEmit.ReactJSX : (options.jsx ?? ts.JsxEmit.React);
  return {
    ...options,
    // The newest target at which standard decorators are compiled and that Node 20 can run.
    target: ts.ScriptTarget.ES2022,
    jsx: format === "preserve" ? (options.jsx ?? ts.JsxEmit.Preserve) : jsxForNode,
    verbatimModuleSyntax: options.verbatimModuleSyntax && !format.endsWith("commonjs"),
    esModuleInterop: true,
    sourceMap: true,
  };
}

function parsesAsCommonJs(code: string): boolean {
  try {
    compileFunction(code);
    return true;
  } catch {
    return false;
  }
}
