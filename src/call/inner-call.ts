// Deprecated: use `context.tools` of a tool that `wrapped` adds.
import type { Call } from "./call.js";
import type { CallOptions } from "./policy.js";

export function innerCallOptions(call: Call): CallOptions {
  return {
    data: call.options.data,
    parent: (start: object, definition: object) => ({
      ...start,
      defaults: call.defaults,
      outerLevels: call.levels.map(({ policy }) => ({ policy, definition })),
    }),
  };
}
