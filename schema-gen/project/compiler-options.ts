import { ts } from "../compiler.js";

/** The options to read a project with: its own, apart from those that would lose types or hide imports. */
export function readingOptions(own: ts.CompilerOptions): ts.CompilerOptions {
  const options: ts.CompilerOptions = {
    ...own,
    // Without it the checker drops `null` from every union, and the schema would refuse it.
    strictNullChecks: true,
    allowJs: true,
    noEmit: true,
    noResolve: false,
    traceResolution: false,
    disableSourceOfProjectReferenceRedirect: false,
    target: own.target ?? ts.ScriptTarget.ESNext,
    jsx: own.jsx ?? ts.JsxEmit.Preserve,
  };
  // Version 5 reads all of @types by default and later ones none, and the project may use either version.
  if (!own.types && Number.parseInt(ts.version) >= 6) options.types = ["*"];
  const { module = ts.ModuleKind.Preserve } = own;
  const followsNode = module >= ts.ModuleKind.Node16 && module <= ts.ModuleKind.NodeNext;
  if (own.moduleResolution === undefined && !followsNode) {
    options.module = ts.ModuleKind.Preserve;
    options.moduleResolution = ts.ModuleResolutionKind.Bundler;
  }
  return options;
}
