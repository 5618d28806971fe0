import { listed, shorten } from "../../json/shorten.js";
import { nearest } from "../../json/spelling.js";

/** What a model reads after calling a tool by an unknown name. The name is never guessed for it. */
export function notFoundText(name: string, knownNames: Iterable<string>): string {
  const known = [...knownNames];
  const quoted = (text: string): string => `'${JSON.stringify(shorten(text, 128)).slice(1, -1)}'`;
  const near = nearest(name, known, 3);
  const all = (): string =>
    known.length > 0 ? `The tools are ${listed(known, quoted, 400)}.` : "There are no tools.";
  const advice = near.length > 0 ? `Did you mean ${near.map(quoted).join(" or ")}?` : all();
  return shorten(`Tool named ${quoted(name)} not found. ${advice}`, 2000);
}
