import { SCRIPT_FILE } from "../../plugin/transform.js";
import type { ToolDefinition } from "../../src/call/tool-definition.js";
import { counted } from "../../src/json/shorten.js";
import { takePositionals, type Command } from "../command.js";
import { compareTools, type NamedChange } from "../diff/compare-tools.js";
import { readSavedList } from "../diff/saved-list.js";
import { LOAD_HELP, loadFlags, loadTools } from "../load/load-tools.js";
import { takeOutput } from "../terminal.js";

const options = { ...loadFlags, json: { type: "boolean" } } as const;

const LABELS = { breaking: "breaks callers", undecided: "cannot decide", compatible: "compatible" };

/** `toolcrib diff`. */
export const command: Command<typeof options> = {
  usage: `Usage: toolcrib diff <old> <new> [options]

Prints each change between two versions of a set of tools. It exits with 1 if one breaks
callers, or if it cannot decide whether one does.

<old> is a file saved from \`toolcrib list --json\`. <new> is a module, or another such file.

Options:
  --json               Print the changes as JSON
${LOAD_HELP}`,
  options,
  async run(flags, positionals) {
    const paths = takePositionals(positionals, ["old", "new"]);
    const output = takeOutput();
    const before = readSavedList(paths.old);
    const after = SCRIPT_FILE.test(paths.new)
      ? await definitionsIn(paths.new, flags)
      : readSavedList(paths.new);
    const changes = compareTools(before, after);
    const ok = changes.every(({ verdict }) => verdict === "compatible");
    if (flags.json) output.json({ ok, changes });
    else output.text([...changes.map(lineOf), summaryOf(changes)].join("\n"));
    return ok ? 0 : 1;
  },
};

/** The definitions of a module, as they would be saved. */
async function definitionsIn(
  module: string,
  flags: Parameters<typeof loadTools>[1],
): Promise<ToolDefinition[]> {
  const box = await loadTools(module, flags);
  const boxes = [box, box.sideBox?.("resource"), box.sideBox?.("prompt")];
  return JSON.parse(JSON.stringify(boxes.flatMap((each) => each?.definitions() ?? []))) as ToolDefinition[];
}

function lineOf({ verdict, kind, name, message }: NamedChange): string {
  return `${LABELS[verdict]}: ${kind} \`${name}\`: ${message}`;
}

function summaryOf(changes: readonly NamedChange[]): string {
  if (changes.length === 0) return "No changes.";
  const count = (verdict: string): number => changes.filter((each) => each.verdict === verdict).length;
  return `${counted(changes.length, "change")}: ${count("breaking")} breaking, ${count("undecided")} undecided.`;
}
