import { notFoundText } from "../arguments/feedback/not-found-text.js";
import { failed, type ToolFailure } from "./tool-result.js";

/** The failure for an unknown name, with the nearest names to choose from. It never rejects. */
export async function notFound(name: string, knownNames: Iterable<string>): Promise<ToolFailure> {
  const known = [...knownNames];
  const text = notFoundText(typeof name === "string" ? name : "", known);
  return failed(name, "not-found", text);
}
