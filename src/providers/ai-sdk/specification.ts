// The AI SDK's language model specification. `ai` does not export these types, and its dependency that does may not
// be reachable from a user's project, so they are derived from `LanguageModel`.
import type { LanguageModel } from "ai";

/** A model of specification v4. Version 3 differs only in how it takes files. */
export type SpecModel = Extract<LanguageModel, { readonly specificationVersion: "v4" }>;
/** What `doGenerate` and `doStream` take. */
export type CallOptions = Parameters<SpecModel["doGenerate"]>[0];
/** One message of a prompt. */
export type PromptMessage = CallOptions["prompt"][number];
/** One part of an assistant's message in a prompt. */
export type AssistantPart = Extract<PromptMessage, { role: "assistant" }>["content"][number];
/** What `doGenerate` gives. */
export type GenerateResult = Awaited<ReturnType<SpecModel["doGenerate"]>>;
/** The stream that `doStream` gives. */
export type PartStream = Awaited<ReturnType<SpecModel["doStream"]>>["stream"];
