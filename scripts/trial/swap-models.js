// A module hook that gives the examples real models where they import scripted ones.
const SWAPPED = [
  "toolcrib/testing",
  "ai",
  "ai/test",
  "@langchain/core/testing",
  "@openai/agents",
  "@openai/agents/testing",
  "./scripted-fetch.js",
];

/** @type {import("node:module").ResolveHook} */
export function resolve(specifier, context, next) {
  const isSwapped =
    SWAPPED.includes(specifier) &&
    context.parentURL?.startsWith(new URL("../../examples/", import.meta.url).href);
  return next(isSwapped ? new URL("real-models.ts", import.meta.url).href : specifier, context);
}
