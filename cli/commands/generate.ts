import type { RunOptions } from "../../schema-gen/run.js";
import { TARGETS } from "../../src/dialects/check-target.js";
import type { Command } from "../command.js";
import { showProgress } from "../generate-report.js";
import { runJob } from "../run-job.js";
import { readTargets } from "../targets.js";

const usage = `Usage: toolcrib generate [options] [files…]

Writes the schemas of each @toolbox, functionTool and schemaOf to a .tools.ts file beside
its source, and links the two. Without files or folders, it covers the whole project.

Options:
  -p, --project <path>  The tsconfig, or its folder (default: the nearest tsconfig.json)
      --check           Write nothing, and exit with 1 if anything is stale or unlinked
  -w, --watch           Generate again after each edit
      --no-link         Never edit a source file; print the lines to add instead
      --no-precompile   Leave the validators out; they are then compiled at run time
      --target <names>  Report what providers would refuse or lose; separate them with commas:
                        ${TARGETS.join(", ")}
      --json            Print the result as one line of JSON`;

const options = {
  project: { type: "string", short: "p" },
  check: { type: "boolean" },
  watch: { type: "boolean", short: "w" },
  "no-link": { type: "boolean" },
  "no-precompile": { type: "boolean" },
  target: { type: "string", multiple: true },
  json: { type: "boolean" },
} as const;

/** `toolcrib generate`. */
export const command: Command<typeof options> = {
  usage,
  options,
  async run(values, files) {
    const settings: RunOptions = {
      files,
      project: values.project,
      check: values.check,
      link: !values["no-link"],
      precompile: !values["no-precompile"],
      targets: readTargets(values.target),
      onProgress: showProgress,
    };
    // Loaded late, so that --help does not wait for the compiler.
    const { Runner } = await import("../../schema-gen/run.js");
    const runner = new Runner(settings);
    const { workspace } = runner;
    const job = {
      attempt: () => runner.attempt(),
      inputs: () => workspace.inputs(),
      forget: () => workspace.forget(),
    };
    return runJob(job, values);
  },
};
