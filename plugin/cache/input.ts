import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { stampOf } from "../../schema-gen/project/file-stamp.js";
import { hashOf } from "./hash.js";
import { listSources, type SourceFilter } from "./list-sources.js";

/** A question that the compiler asked the file system. */
export interface Query {
  readonly kind: "content" | "existence" | "realPath" | "subfolders" | "sources";
  readonly path: string;
  /** For `sources`: which files below `path` count. */
  readonly filter?: SourceFilter;
}

/** A query and its answer. A cached result is valid as long as all of its inputs get the same answers. */
export interface Input extends Query {
  /** `null` if there is nothing at the path. */
  readonly answer: string | null;
  /** For `content`: the file's metadata, which spares reading the file while it stays the same. */
  stamp?: string | undefined;
  /** For the `content` of a file that no type came from: other content with this outline gives the same results. */
  readonly outline?: string | undefined;
}

const ANSWERS: Record<Query["kind"], (query: Query) => string | null> = {
  content: ({ path }) => hashOf(readFileSync(path)),
  existence: ({ path }) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? (stats.isDirectory() ? "folder" : "file") : null;
  },
  realPath: ({ path }) => realpathSync.native(path),
  subfolders: ({ path }) => hashOf(readdirSync(path).join("/")),
  sources: ({ path, filter }) => hashOf(listSources(path, filter).join("\n")),
};

function answerTo(query: Query): string | null {
  try {
    return ANSWERS[query.kind](query);
  } catch {
    return null;
  }
}

function stampFor({ kind, path }: Query): string | undefined {
  return kind === "content" ? stampOf(path) : undefined;
}

/** Asks the file system now. */
export function observe(query: Query): Input {
  // The stamp is taken first: an edit between the two steps must not leave a new stamp on old content.
  return { ...query, stamp: stampFor(query), answer: answerTo(query) };
}

/** Whether the file system still gives the recorded answer. */
export function isUnchanged(input: Input): boolean {
  const stamp = stampFor(input);
  if (stamp !== undefined && stamp === input.stamp) return true;
  if (answerTo(input) !== input.answer) return false;
  input.stamp = stamp;
  return true;
}

/** Whether an input is about installed packages. These are most inputs, and they rarely change. */
export function isInstalledInput({ path }: Query): boolean {
  return /[\\/]node_modules(?:[\\/]|$)/.test(path);
}
