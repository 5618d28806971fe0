import type { ToolAnnotations } from "../call/tool-definition.js";

const HINTS = ["readOnly", "destructive", "idempotent", "openWorld"] as const;

/** Annotations as MCP spells them. */
export type McpAnnotations = { title?: string } & {
  [Hint in (typeof HINTS)[number] as `${Hint}Hint`]?: boolean;
};

/** What is not set stays unset, so that the client's own defaults apply. */
export function toMcpAnnotations(annotations: ToolAnnotations): McpAnnotations {
  const result: McpAnnotations = annotations.title === undefined ? {} : { title: annotations.title };
  for (const hint of HINTS) if (annotations[hint] !== undefined) result[`${hint}Hint`] = annotations[hint];
  return result;
}

/** The reverse of `toMcpAnnotations`. */
export function fromMcpAnnotations(annotations: McpAnnotations): ToolAnnotations {
  const result: { -readonly [Key in keyof ToolAnnotations]: ToolAnnotations[Key] } = {};
  if (annotations.title !== undefined) result.title = annotations.title;
  for (const hint of HINTS)
    if (annotations[`${hint}Hint`] !== undefined) result[hint] = annotations[`${hint}Hint`];
  return result;
}
