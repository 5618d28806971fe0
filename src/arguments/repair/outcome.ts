import { equalJson } from "../../json/json.js";
import type { Repair } from "../issue.js";

/** A repair, or the repairs under one key. Paths are built once, at the end, so that depth costs nothing. */
export type Note = Omit<Repair, "path"> | { readonly key: string | number; readonly notes: readonly Note[] };

/** A value after repair. If it is still invalid, it is as far as repair got, which sharpens the feedback. */
export interface Outcome {
  readonly value: unknown;
  readonly notes: readonly Note[];
}

export function unchanged(value: unknown): Outcome {
  return { value, notes: [] };
}

/** The outcome of one repair. */
export function repaired(kind: Repair["kind"], message: string, value: unknown): Outcome {
  return { value, notes: [{ kind, message }] };
}

/** The outcome of one repair and of those that came `next`. */
export function repairedThen(kind: Repair["kind"], message: string, next: Outcome): Outcome {
  return after({ notes: [{ kind, message }] }, next);
}

/** `next`, with the notes of the step before it. */
export function after(first: Pick<Outcome, "notes">, next: Outcome): Outcome {
  return first.notes.length === 0 ? next : { value: next.value, notes: [...first.notes, ...next.notes] };
}

/** The first of the outcomes, if they all have the same value. */
export function unanimous([first, ...others]: readonly Outcome[]): Outcome | undefined {
  return first && others.every((other) => equalJson(first.value, other.value)) ? first : undefined;
}

/** Whether any of the notes, at any depth, is of one of these kinds. */
export function hasKind(notes: readonly Note[], kinds: readonly Repair["kind"][]): boolean {
  return notes.some((note) => ("key" in note ? hasKind(note.notes, kinds) : kinds.includes(note.kind)));
}

/** Adds the notes to `repairs`, with their paths. */
export function collectRepairs(
  notes: readonly Note[],
  repairs: Repair[],
  path: Repair["path"] = [],
): Repair[] {
  for (const note of notes) {
    if ("key" in note) collectRepairs(note.notes, repairs, path.concat(note.key));
    else repairs.push({ kind: note.kind, path, message: note.message });
  }
  return repairs;
}
