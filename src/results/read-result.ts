import { lazyParser } from "../arguments/lazy-parser.js";
import type { ExecutableTool } from "../call/call.js";
import { resultLimitOf } from "../call/cut-result.js";
import { LLMError } from "../call/llm-error.js";
import { ToolResult } from "../call/tool-result.js";
import { matches, page, select } from "./read-text.js";

export const READ_RESULT = "read_result";

const parameters = {
  type: "object",
  properties: {
    handle: { type: "string", description: "From the note at the end of the cut result." },
    offset: { type: "integer", minimum: 0, description: "The character to start at. The default is 0." },
    find: {
      type: "string",
      maxLength: 1000,
      description: "Shows only the places that contain this text, in any case.",
    },
    path: {
      type: "string",
      description: 'A JSON Pointer to one part of a JSON result, such as "/items/0/name".',
    },
  },
  required: ["handle"],
  additionalProperties: false,
};
const parser = lazyParser({ parameters });

interface Arguments {
  readonly handle: string;
  readonly offset?: number;
  readonly find?: string;
  readonly path?: string;
}

/** The `read_result` tool. `lookUp` gives the text of a handle, if the caller with this `data` may read it. */
export function readResultTool(
  lookUp: (data: unknown, handle: string) => string | undefined,
): ExecutableTool {
  const description =
    "Reads more of a result that was cut: the next page, the places that hold a text, or one JSON part.";
  return {
    definition: { name: READ_RESULT, description, parameters, annotations: { readOnly: true } },
    parser,
    options: {},
    bind: (value) => [value],
    invoke([args], { options }) {
      const { handle, offset = 0, find, path } = args as Arguments;
      const stored = lookUp(options.data, handle);
      // Another caller's handle gets the same answer as one that never existed.
      if (stored === undefined)
        throw new LLMError(
          "No result has this handle. It may have expired; repeat the call only if it changes nothing.",
        );
      const part = path ? select(stored, path) : stored;
      const limit = resultLimitOf(options);
      const text = find ? matches(part, find, offset, limit) : page(part, offset, limit);
      // With its own text, the page is not changed by `serialize`, which has seen the result already.
      return ToolResult.success(READ_RESULT, text, { text });
    },
  };
}
