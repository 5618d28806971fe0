import type { Place } from "../entry.js";

/** The replacement of one span of a file. */
export interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** `text` with edits, which must not overlap. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  return edits
    .toSorted((a, b) => b.start - a.start || b.end - a.end)
    .reduce((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text);
}

/** The line, counted from 1, that an offset is on. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** `place` with the line that it is on once the edits are made. */
export function afterEdits<T extends Place>(place: T, text: string, edits: readonly TextEdit[]): T {
  const { line } = place;
  if (line === undefined) return place;
  const breaks = (part: string): number => part.split("\n").length - 1;
  const shift = edits
    .filter(({ start }) => start === 0 || lineAt(text, start) < line)
    .reduce((sum, edit) => sum + breaks(edit.text) - breaks(text.slice(edit.start, edit.end)), 0);
  return { ...place, line: line + shift };
}
