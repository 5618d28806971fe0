// Type-checks the declarations of code mode in memory.
import { ts } from "ts-json-schema-generator";

/** The TypeScript inside the code block of a description or a search result. */
export function declarationsIn(text: string): string {
  const code = /```ts\n(.*)```$/s.exec(text)?.[1];
  if (!code) throw new Error("The text has no block of TypeScript.");
  return code;
}

/** The errors of `tsc --strict` in the sources, each of which is a module of its own. `file` is its index. */
export function typeErrors(sources: readonly string[]): { file: number; message: string }[] {
  const names = sources.map((_, at) => `/declarations/${at}.ts`);
  const options: ts.CompilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    types: [],
    lib: ["lib.es2022.d.ts"],
    moduleDetection: ts.ModuleDetectionKind.Force,
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => sources[names.indexOf(name)] ?? ts.sys.readFile(name);
  return ts.getPreEmitDiagnostics(ts.createProgram(names, options, host)).map(({ file, messageText }) => ({
    file: names.indexOf(file?.fileName ?? ""),
    message: ts.flattenDiagnosticMessageText(messageText, " "),
  }));
}
