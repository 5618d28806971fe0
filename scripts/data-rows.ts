// Reads the public data sets that the check-data scripts run on. They are not part of the repository.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { JsonSchema } from "toolcrib";

/** A tool from a data set. */
export interface ToolRow {
  name: string;
  description?: string;
  schema: JsonSchema;
}

/** A tool, and the arguments of a correct call to it. */
export interface CallRow extends ToolRow {
  args: Record<string, unknown>;
}

/** The rows of a file with one JSON object on each line. */
export function readRows<Row>(folder: string, file: string): Row[] {
  const lines = readFileSync(join(folder, file), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line) as Row);
}

/** The calls of the Berkeley Function Calling Leaderboard, and tools of real MCP servers, by default from the folder in argv. */
export function readDataSets(folder = process.argv[2]): { calls: CallRow[]; mcpTools: ToolRow[] } {
  if (!folder) throw new Error("Name the folder that holds bfcl-calls.jsonl and mcp-tools.jsonl.");
  const mcpRows = readRows<Omit<ToolRow, "schema"> & { inputSchema: JsonSchema }>(folder, "mcp-tools.jsonl");
  return {
    calls: readRows<CallRow>(folder, "bfcl-calls.jsonl"),
    mcpTools: mcpRows.map(({ inputSchema, ...tool }) => ({ ...tool, schema: inputSchema })),
  };
}
