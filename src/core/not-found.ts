import { listed, shorten } from "../arguments/preview.js";
import { nearest } from "../arguments/spelling.js";
import { failed, type ToolFailure } from "./tool-result.js";

/** The failure for an unknown name. A name is never guessed: the model gets the nearest ones to choose from. */
export function notFound(name: string, knownNames: Iterable<string>): ToolFailure {
  const known = [...knownNames];
  const near = nearest(String(name), known, 3);
  const quoted = (text: string): string => `'${JSON.stringify(shorten(text, 128)).slice(1, -1)}'`;
  const advice =
    near.length > 0
      ? `Did you mean ${near.map(quoted).join(" or ")}?`
      : known.length > 0
        ? `The tools are ${listed(known, quoted, 400)}.`
        : "There are no tools.";
  return failed(name, "not-found", shorten(`Tool named ${quoted(String(name))} not found. ${advice}`, 2000));
}
