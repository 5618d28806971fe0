import { FORMAT } from "../src/arguments/generated-format.js";
import { ToolError } from "../src/call/tool-error.js";

const GENERATE = "Run `npx toolcrib generate`, then build again.";

/** The error for schemas that no longer match the code of `owner`. */
export function staleSchemas(owner: string, reason: string): ToolError {
  return new ToolError("definitions-not-ready", `The schemas of ${owner} are stale: ${reason}. ${GENERATE}`);
}

/** The schemas, if they were generated in a format that this version reads. */
export function generatedOrThrow<T extends { readonly format: number }>(
  schemas: T | undefined,
  owner: string,
): T {
  if (typeof schemas?.format !== "number") {
    throw new ToolError(
      "definitions-not-ready",
      `${owner} has no generated schemas. ${GENERATE} Or use toolcrib/plugin, or \`node --import toolcrib/register\`.`,
    );
  }
  if (schemas.format >= 1 && schemas.format <= FORMAT) return schemas;
  throw new ToolError(
    "definitions-not-ready",
    `The schemas of ${owner} have format ${schemas.format}, and this toolcrib reads formats up to ${FORMAT}. Upgrade toolcrib, or run \`npx toolcrib generate\` with this version.`,
  );
}
