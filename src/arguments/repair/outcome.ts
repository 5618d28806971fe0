import type { Repair } from "../issue.js";

/** A repair, or the repairs under one key. Paths are built once, at the end, so that depth costs nothing. */
export type Note = Omit<Repair, "path"> | { readonly key: string | number; readonly notes: readonly Note[] };

/** A value after repair. If it still does not fit, it is as far as repair got, which sharpens the feedback. */
export interface Outcome {
  readonly value: unknown;
  readonly notes: readonly Note[];
}

const NO_NOTES: readonly Note[] = [];

export function unchanged(value: unknown): Outcome {
  return { value, notes: NO_NOTES };
}

/** `next`, with the notes of the step before it. */
export function after(first: Pick<Outcome, "notes">, next: Outcome): Outcome {
  return first.notes.length === 0 ? next : { value: next.value, notes: [...first.notes, ...next.notes] };
}

/** Adds the notes to `repairs`, with their paths. */
export function collectRepairs(notes: readonly Note[], repairs: Repair[], path: Repair["path"] = []): void {
  for (const note of notes) {
    if ("key" in note) collectRepairs(note.notes, repairs, [...path, note.key]);
    else repairs.push({ kind: note.kind, path, message: note.message });
  }
}
