import { hash } from "node:crypto";

/** A short digest that is safe as a file name. */
export function hashOf(content: string | Uint8Array): string {
  return hash("sha256", content).slice(0, 32);
}
