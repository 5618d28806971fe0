import { formatDiagnostic } from "../../schema-gen/generate-error.js";
import { counted } from "../../src/json/shorten.js";
import type { Finding } from "../check/findings.js";
import { RULES } from "../check/rules.js";
import { takePositionals, UsageError, type Command } from "../command.js";
import { LOAD_HELP, loadFlags, loadTools, MODULE_HELP } from "../load/load-tools.js";
import { readTargets } from "../targets.js";
import { takeOutput } from "../terminal.js";

const options = {
  ...loadFlags,
  target: { type: "string", multiple: true },
  "max-tokens": { type: "string", default: "1000" },
  ignore: { type: "string", multiple: true },
  strict: { type: "boolean" },
  json: { type: "boolean" },
} as const;

/** `toolcrib check`. */
export const command: Command<typeof options> = {
  usage: `Usage: toolcrib check <module> [options]

Reports what would keep a model or a client from using the tools well. No tool runs. It exits
with 1 on an error. To silence a finding, put \`// toolcrib-ignore <rule>\` above its place.

${MODULE_HELP}

Options:
  --target <names>     The providers to check for (default: openai,anthropic,gemini)
  --max-tokens <n>     The budget of one definition (default: 1000)
  --ignore <rules>     Leave out these rules; separate them with commas
  --strict             Exit with 1 on a warning too
  --json               Print the findings as JSON
${LOAD_HELP}

Rules: ${Object.keys(RULES).join(", ")}`,
  options,
  async run(flags, positionals) {
    const { module } = takePositionals(positionals, ["module"]);
    const targets = readTargets(flags.target) ?? ["openai", "anthropic", "gemini"];
    const maxTokens = Number(flags["max-tokens"]);
    if (!(maxTokens > 0))
      throw new UsageError(`--max-tokens takes a number above 0, not '${flags["max-tokens"]}'.`);
    const ignored = flags.ignore?.flatMap((list) => list.split(",")) ?? [];
    const unknown = ignored.find((rule) => !Object.hasOwn(RULES, rule));
    if (unknown !== undefined)
      throw new UsageError(`Unknown rule '${unknown}'. Choose from ${Object.keys(RULES).join(", ")}.`);

    const output = takeOutput();
    const box = await loadTools(module, flags);
    // Loaded late, so that --help does not wait for the compiler.
    const { findingsOf } = await import("../check/findings.js");
    const findings = findingsOf(module, box, { targets, maxTokens }).filter(
      ({ rule }) => !ignored.includes(rule),
    );
    const errors = findings.filter(({ severity }) => severity === "error").length;
    const ok = (flags.strict ? findings.length : errors) === 0;
    const tools = box.definitions().length;
    const summary = `${counted(tools, "tool")}: ${counted(errors, "error")}, ${counted(findings.length - errors, "warning")}.`;
    if (flags.json) output.json({ ok, tools, findings });
    else output.text([...findings.map(linesOf), summary].join("\n"));
    return ok ? 0 : 1;
  },
};

function linesOf(finding: Finding): string {
  return formatDiagnostic({ ...finding, message: `${finding.message} [${finding.rule}]` });
}
