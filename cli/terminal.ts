import { format } from "node:util";
import { showControls } from "../src/display/control-codes.js";
import { reserveStdout } from "../src/mcp/reserve-stdout.js";

/** Writes to standard output, which is closed to everything else while a user's module runs. */
export interface Output {
  text(text: string): void;
  json(value: unknown): void;
}

const endLine = (text: string): string => (text.endsWith("\n") ? text : `${text}\n`);

/** Writes a line for people to standard error. */
export function note(text: string): void {
  process.stderr.write(endLine(showControls(text)));
}

/** Keeps standard output for the command's result. Whatever else is printed goes to standard error. */
export function takeOutput(): Output {
  const stdout = reserveStdout();
  // Tool errors are logged with console.error and may quote the model, so escape them here.
  // Passing an `onError` instead would replace the module's own.
  console.error = (...parts: unknown[]) => note(format(...parts));
  const print = (text: string): void => void stdout.write(endLine(showControls(text)));
  // `showControls` writes JSON escapes, so a parser gets the original text back.
  return { text: print, json: (value) => print(JSON.stringify(value, undefined, 2)) };
}
