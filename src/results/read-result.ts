import type { WrapperCall } from "../call/around.js";
import { LLMError } from "../call/llm-error.js";
import { ToolResult } from "../call/tool-result.js";
import type { AddedTool } from "../toolbox/added-tool.js";
import { builtIn } from "../toolbox/built-in.js";
import { matches, page, select } from "./read-text.js";
import type { StoredResult } from "./result-store.js";

export const READ_RESULT = "read_result";
const ONLY_START =
  "[Only the start of this result was kept, so nothing is known of the rest. Ask the tool for less to see that.]\n";

const parameters = builtIn({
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
});

interface Arguments {
  readonly handle: string;
  readonly offset?: number;
  readonly find?: string;
  readonly path?: string;
}

/** The `read_result` tool. `lookUp` gives the result of a handle, if this caller may read it. */
export function readResultTool(
  lookUp: (call: WrapperCall, handle: string) => StoredResult | undefined,
): AddedTool<Arguments> {
  return {
    name: READ_RESULT,
    description:
      "Reads more of a result that was cut: the next page, the places that hold a text, or one JSON part.",
    parameters,
    annotations: { readOnly: true },
    execute({ handle, offset = 0, find, path }, context) {
      const stored = lookUp(context, handle);
      // Another caller's handle gets the same answer as one that never existed.
      if (stored === undefined)
        throw new LLMError(
          "No result has this handle. It may have expired; repeat the call only if it changes nothing.",
        );
      const notice = stored.isCut ? ONLY_START : "";
      if (path && stored.isCut)
        throw new LLMError(`${notice}It is not whole JSON, so use \`find\` or \`offset\`.`);
      const part = path ? select(stored.text, path) : stored.text;
      const limit = context.settings.maxResultChars - notice.length;
      const text = notice + (find ? matches(part, find, offset, limit) : page(part, offset, limit));
      // With its own text, the page is not changed by `serialize`, which has seen the result already.
      return ToolResult.success(READ_RESULT, text, { text });
    },
  };
}
