import type { Command } from "./command.js";

/** A command's summary and its loader. Commands load lazily, so that each imports only what it needs. */
export interface CommandEntry {
  readonly summary: string;
  load(): Promise<{ readonly command: Command }>;
}

/** Every command, by name. */
export const commands: Readonly<Record<string, CommandEntry>> = {
  generate: {
    summary: "Write the schemas of a project's tools",
    load: () => import("./commands/generate.js"),
  },
  types: {
    summary: "Declare the types of a project's tools, for their callers",
    load: () => import("./commands/types.js"),
  },
  list: { summary: "Show a module's tools, and what each costs", load: () => import("./commands/list.js") },
  check: {
    summary: "Find what would keep a model from using the tools well",
    load: () => import("./commands/check.js"),
  },
  diff: {
    summary: "Show how tools have changed, and fail if callers break",
    load: () => import("./commands/diff.js"),
  },
  call: { summary: "Run one tool as a model would", load: () => import("./commands/call.js") },
  serve: { summary: "Serve a module's tools over MCP", load: () => import("./commands/serve.js") },
};
