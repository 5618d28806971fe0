// Type-checks each project in a folder with one version of TypeScript, and prints as JSON what it says about
// generated schemas. Other errors do not count, since some fixtures have them on purpose.
// Usage: node find-stale-alarms.js <the folder of the typescript package> <the folder of the projects>
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const [compiler, folder] = process.argv.slice(2);
const require = createRequire(import.meta.url);
const isNative = Number.parseInt(require(join(compiler, "package.json")).version) >= 7;
const ALARM = /toolcrib generate|^\S*\.tools\.[cm]?[jt]s|excessive|too complex/i;

function checkWithCommand(config) {
  const args = [join(compiler, "bin/tsc"), "-p", config, "--noEmit", "--skipLibCheck", "--pretty", "false"];
  const { stdout, error } = spawnSync(process.execPath, args, { encoding: "utf8" });
  if (error) throw error;
  return stdout.split(/^(?=\S)/m).filter(Boolean);
}

/** In one process, the standard library is parsed once and not for each project. */
const libraries = new Map();

function checkInProcess(config) {
  const ts = require(compiler);
  const parsing = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(config, { skipLibCheck: true }, parsing);
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getSourceFile = (path, ...rest) => {
    if (!/\/lib\/lib\..*d\.ts$/.test(path)) return getSourceFile(path, ...rest);
    return libraries.get(path) ?? libraries.set(path, getSourceFile(path, ...rest)).get(path);
  };
  const program = ts.createProgram(fileNames, options, host);
  // Like tsc, stop if the standard library is missing, as in the fixture whose `lib` no compiler knows.
  const global = program.getGlobalDiagnostics();
  return (global.length > 0 ? global : program.getSemanticDiagnostics()).map((diagnostic) =>
    ts.formatDiagnostic(diagnostic, host),
  );
}

const reports = readdirSync(folder)
  .map((name) => join(folder, name, "tsconfig.json"))
  .filter((config) => existsSync(config))
  .map(isNative ? checkWithCommand : checkInProcess);
const alarms = reports.flat().filter((error) => ALARM.test(error));
const clean = reports.filter((errors) => errors.length === 0).length;
console.log(JSON.stringify({ projects: reports.length, clean, alarms }));
