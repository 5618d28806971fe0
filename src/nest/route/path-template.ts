import { UnsendableValue, urlText } from "./url-text.js";

/** `:id`, Fastify's `:id(\d+)` and `:id?`, and the wildcards `*rest` and `*`. */
const VARIABLE = /(?:(\/?):(\w+)(?:\((?:[^()]|\([^()]*\))*\))?(\??)|(\/?)\*(\w*))/g;
/** Express's optional part, as in `/files{/:name}`. */
const OPTIONAL_PART = /\{([^{}]*)\}/;

/** One variable of a path. */
export interface PathVariable {
  readonly name: string;
  readonly isOptional: boolean;
}

/** The path of a route, in the syntax of Express or Fastify. */
export class PathTemplate {
  readonly variables: readonly PathVariable[];
  /** Those at odd positions are optional. */
  readonly #parts: readonly string[];

  constructor(readonly text: string) {
    this.#parts = text.split(OPTIONAL_PART);
    this.variables = this.#parts.flatMap((part, index) =>
      [...part.matchAll(VARIABLE)].map(([, , name, question, , wildcard]) => ({
        name: name ?? (wildcard || "*"),
        isOptional: index % 2 === 1 || question === "?",
      })),
    );
  }

  /** The path for these values. Throws for a value that would make it the path of something else. */
  fill(values: Readonly<Record<string, unknown>>): string {
    const filled = this.#parts.map((part, index) => {
      let isLeftOut = false;
      const text = part.replace(VARIABLE, (...groups: (string | undefined)[]) => {
        const [, slash, name, question, wildcardSlash = "", wildcard] = groups;
        const key = name ?? (wildcard || "*");
        const value = values[key];
        if (value !== undefined && value !== null) {
          const segments = name ? [value] : [value].flat().join("/").split("/");
          return (slash ?? wildcardSlash) + segments.map((each) => segment(key, each)).join("/");
        }
        if (index % 2 === 1) isLeftOut = true;
        else if (!question) throw new UnsendableValue(key, "is part of the address, and must be given");
        return "";
      });
      return isLeftOut ? "" : text;
    });
    return filled.join("").replace(/[^!-~]+/g, encodeURIComponent) || "/";
  }
}

function segment(name: string, value: unknown): string {
  const text = urlText(name, Array.isArray(value) ? value.join(",") : value);
  if (/^\.{0,2}$/.test(text))
    throw new UnsendableValue(name, 'is part of the address, and cannot be empty, "." or ".."');
  return text;
}
