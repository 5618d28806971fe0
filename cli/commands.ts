import type { Command } from "./command.js";

/** A command's line in the overview, and the way to load it, so that none pays for another's imports. */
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
};
