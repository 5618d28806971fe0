import { basename } from "node:path";
import type { ts } from "../../compiler.js";
import { diagnosticAt, type Diagnostic } from "../../diagnostic.js";
import type { Place, Refusal } from "./read-context.js";

export type { Refusal };

/** Thrown to give up on a whole schema: one that is too large, or a result that has none. */
export class ReadAborted extends Error {}

/** Thrown to give up on an optional part of an input, because it holds a value that a model cannot send. */
export class Unsendable extends Error {
  constructor(
    readonly place: Place,
    readonly reason: string,
  ) {
    super(reason);
  }
}

/** The error for a value that has no exact schema. It points at the parameter, and names the property. */
export function refusalAt(place: Place, [cause, remedy]: Refusal): Diagnostic {
  const declared = place.declaration ? ` (${locationOf(place.declaration)})` : "";
  const path = place.path.replace(/^\./, "");
  const subject = path ? `\`${path}\`${declared} in ${place.subject}` : place.subject;
  return diagnosticAt(place.root, "error", `${subject} ${cause}.`, remedy);
}

/** The refusal for a value that has no JSON form, such as "a function". */
export function unsendable(what: string): Refusal {
  return [
    `is ${what}, which a model cannot send`,
    "Remove it from the tool, pass it to the constructor, or let the caller supply it as `Injected<…>`.",
    "unsendable",
  ];
}

/** The refusal for a type that depends on an unresolved name. `name` is that name, if it is known. */
export function unresolved(name?: ts.Node): Refusal {
  const which = name ? `: \`${name.getText()}\` (${locationOf(name)}) was not found` : "";
  return [
    `has a type that failed to resolve${which}`,
    "Fix the name or its import, install or generate what it comes from, or check `paths` in tsconfig.json.",
  ];
}

/** A required value of the type `never`, such as `string & number`. */
export const NEVER: Refusal = [
  "is required, but no value fits its type, `never`",
  "Mend its type, or remove it.",
];

/** A property of an intersection that conflicts with the index signature of another part. */
export const MISFIT: Refusal = [
  "does not fit the index signature that it is intersected with, which holds for every property",
  "Add the property's type to that of the index signature, or put the record in a property of its own.",
  "unsendable",
];

/** A required property with a tag that hides it. */
export const REQUIRED_BUT_HIDDEN = [
  "is required, but is tagged `@internal`, `@hidden` or `@ignore`, so the method would not get it",
  "Make it optional, or remove the tag. As a direct property of a parameter, without an initialiser, it comes from the call's `data`.",
] as const;

/** A value whose type is inferred from `null` or `undefined`. */
export const UNTYPED: Refusal = [
  "has no type but that of its default, `null` or `undefined`",
  "Write its type, such as `string | null`.",
];

/** A file's name and a line in it, for a message. */
export function locationOf(node: ts.Node): string {
  const source = node.getSourceFile();
  return `${basename(source.fileName)}:${source.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
}

/** A type such as `DeepPartial<Omit<T, K>>`, where `T` has an index signature. */
export const FOLDED: Refusal = [
  "has lost its named properties to `Omit<>` over an index signature, so nothing would check them",
  "Apply `Omit<>` last, as in `Omit<DeepPartial<T>, K>`, or use `Pick<>`.",
];
