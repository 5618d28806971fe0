// A scratch project with one toolbox over an SDK's types, in build/<sdk>.
import { buildSync } from "esbuild";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import ts from "typescript";
import { toToolBox } from "../../dist/esm/index.js";
import { generate } from "../../dist/esm/schema-gen/index.js";

const OPTIONS = { module: "nodenext", target: "es2022", types: ["node"], strict: true, skipLibCheck: true };

/** Generates a tool for each case. The cases that are refused are left out, and come back with their errors. */
export async function buildTools(sdk, { header, cases }) {
  const folder = join(import.meta.dirname, "build", sdk);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  symlinkSync(join(import.meta.dirname, "../.."), join(folder, "node_modules/toolcrib"), "junction");
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({ compilerOptions: OPTIONS, files: ["main.ts"] }),
  );

  const refused = new Map();
  const run = () => {
    const kept = cases.filter(({ name }) => !refused.has(name));
    const methods = kept.map(
      ({ name, type, result = "void" }) =>
        `/** A tool. */ @tool ${name}(params: ${type}): ${result} { return received(params); }`,
    );
    const lines = [
      `import { tool, toolbox } from "toolcrib";`,
      header,
      "export const calls: unknown[] = [];",
      "const received = (params: unknown) => void calls.push(params) as never;",
      `@toolbox export class Tools {\n${methods.join("\n")}\n}`,
    ];
    writeFileSync(join(folder, "main.ts"), lines.join("\n"));
    return generate({ cwd: folder, precompile: false });
  };
  const { warnings } = await run().catch((error) => {
    if (error.name !== "GenerateError") throw error;
    for (const { severity, message } of error.diagnostics)
      if (severity === "error") refused.set(toolOf(message), message);
    return run();
  });

  const outfile = join(folder, "main.js");
  buildSync({
    entryPoints: [join(folder, "main.ts")],
    outfile,
    bundle: true,
    packages: "external",
    format: "esm",
    target: "es2022",
  });
  const { Tools, calls } = await import(pathToFileURL(outfile).href);
  return { folder, box: toToolBox(new Tools()), calls, refused, warnings };
}

/** The name of the tool that a diagnostic is about. */
export function toolOf(message) {
  return /tool `(\w+)`/.exec(message)?.[1];
}

/**
 * Asks the compiler. `errors` has its complaint, if any, about each `{ type, literal }` of `assignments`, and
 * `properties` the names of the properties of each of `types`.
 */
export function askCompiler(folder, header, types, assignments) {
  const file = join(folder, "samples.ts");
  const lines = [
    ...assignments.map(({ type, literal }, index) => `export const sample${index}: ${type} = ${literal};`),
    ...types.map((type, index) => `type Case${index} = ${type};`),
  ];
  writeFileSync(file, `${lines.join("\n")}\n${header}`);
  const program = ts.createProgram([file], ts.convertCompilerOptionsFromJson(OPTIONS, folder).options);
  const source = program.getSourceFile(file);
  const errors = [];
  for (const { start, messageText } of program.getSemanticDiagnostics(source)) {
    const { line } = source.getLineAndCharacterOfPosition(start);
    const message = ts.flattenDiagnosticMessageText(messageText, " ");
    if (line >= assignments.length) throw new Error(`${file}:${line + 1}: ${message}`);
    errors[line] = message;
  }
  const checker = program.getTypeChecker();
  const properties = source.statements.slice(assignments.length, lines.length).map(({ type }) => {
    const resolved = checker.getTypeFromTypeNode(type);
    return (resolved.isUnion() ? resolved.types : [resolved]).flatMap((member) =>
      member.getProperties().map(({ name }) => name),
    );
  });
  return { errors, properties };
}
