import { existsSync } from "node:fs";
import { freshNow } from "../../plugin/cache/freshness.js";
import { isInstalledInput, type Input } from "../../plugin/cache/input.js";
import { declaredTypes, writeTypes } from "../../plugin/write-types.js";
import { GenerateError } from "../../schema-gen/generate-error.js";
import { configAt, packageConfig } from "../../schema-gen/project/config-paths.js";
import { canonicalPath } from "../../schema-gen/project/paths.js";
import type { Job } from "../../schema-gen/watch.js";
import { CommandError, takePositionals, type Command } from "../command.js";
import { runJob } from "../run-job.js";

const usage = `Usage: toolcrib types [options]

Writes toolcrib-env.d.ts, which gives InferTools, createCaller and withRules the names,
arguments and results of the project's tools. It edits no source file. Once the file
exists, the bundler plugins keep it current.

Options:
  -p, --project <path>  The tsconfig, or its folder (default: the nearest tsconfig.json)
      --check           Write nothing, and exit with 1 if the file is stale or missing
  -w, --watch           Write it again after each edit
      --json            Print the result as one line of JSON`;

const options = {
  project: { type: "string", short: "p" },
  check: { type: "boolean" },
  watch: { type: "boolean", short: "w" },
  json: { type: "boolean" },
} as const;

/** `toolcrib types`. */
export const command: Command<typeof options> = {
  usage,
  options,
  run(flags, positionals) {
    takePositionals(positionals, []);
    const tsconfig = flags.project === undefined ? packageConfig(process.cwd()) : configAt(flags.project);
    if (!tsconfig)
      throw new CommandError("There is no tsconfig.json in this package. Add one, or name it with -p.");
    return runJob(typesJob(canonicalPath(tsconfig), flags.check), flags);
  },
};

function typesJob(tsconfig: string, check?: boolean): Job {
  let inputs: Input[] = [];
  let written: string[] = [];
  return {
    attempt() {
      if (!existsSync(tsconfig)) {
        const remedy = "Name a tsconfig file, or a folder that holds a tsconfig.json.";
        return new GenerateError([
          { severity: "error", file: tsconfig, message: "there is no such tsconfig.", remedy },
        ]);
      }
      const answer = declaredTypes(tsconfig, freshNow());
      inputs = answer.inputs().filter((input) => !isInstalledInput(input));
      written = answer.value.files.map(({ path }) => path);
      return writeTypes(answer.value, check);
    },
    inputs() {
      const found = (kind: Input["kind"]): string[] =>
        inputs.filter((input) => input.kind === kind && input.answer !== null).map(({ path }) => path);
      return { paths: [tsconfig, ...written, ...found("content")], folders: found("sources") };
    },
  };
}
