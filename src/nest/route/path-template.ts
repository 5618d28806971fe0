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

  /** `unnamed` is what the platform calls a wildcard that has no name. */
  constructor(
    readonly text: string,
    private readonly unnamed: string,
  ) {
    this.#parts = text.split(OPTIONAL_PART);
    this.variables = this.#parts.flatMap((part, index) =>
      [...part.matchAll(VARIABLE)].map(([, , name, question, , wildcard]) => ({
        name: name ?? (wildcard || unnamed),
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
        const key = name ?? (wildcard || this.unnamed);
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

/** The variables of a method's paths. One is optional if some path can do without it. */
export function variablesOf(templates: readonly PathTemplate[]): PathVariable[] {
  const names = new Set(templates.flatMap(({ variables }) => variables.map(({ name }) => name)));
  return [...names].map((name) => ({
    name,
    isOptional: templates.some(
      ({ variables }) => variables.find((each) => each.name === name)?.isOptional ?? true,
    ),
  }));
}

/** Fills in the first path that has a place for each value, and lacks none. Throws if there is none. */
export function fillPath(
  templates: readonly PathTemplate[],
  values: Readonly<Record<string, unknown>>,
): { template: PathTemplate; path: string } {
  const given = Object.keys(values).filter((name) => values[name] !== undefined && values[name] !== null);
  const roomy = templates.filter(({ variables }) =>
    given.every((name) => variables.some((each) => each.name === name)),
  );
  const template =
    roomy.find(({ variables }) =>
      variables.every(({ name, isOptional }) => isOptional || given.includes(name)),
    ) ?? roomy[0];
  if (template) return { template, path: template.fill(values) };
  const extra = given.find((name) => !templates[0]?.variables.some((each) => each.name === name));
  throw new UnsendableValue(extra ?? "", "has no place in the address with these other values; leave it out");
}

function segment(name: string, value: unknown): string {
  const text = urlText(name, Array.isArray(value) ? value.join(",") : value);
  if (/^\.{0,2}$/.test(text))
    throw new UnsendableValue(name, 'is part of the address, and cannot be empty, "." or ".."');
  return text;
}
