import type { Content } from "../../output/content.js";

/** What a server says about a resource or a prompt. */
interface Listed {
  readonly name: string;
  readonly title?: string | undefined;
  readonly description?: string | undefined;
}

/** A resource that a server lists. */
export interface McpResource extends Listed {
  /** With `isTemplate`, it has `{variables}` to fill in. */
  readonly uri: string;
  readonly isTemplate: boolean;
  readonly mimeType?: string | undefined;
}

/** One part of a resource. It has either `text`, or `blob` in base64. */
export interface McpResourceContent {
  readonly uri: string;
  readonly mimeType?: string | undefined;
  readonly text?: string;
  readonly blob?: string;
}

/** A prompt that a server lists. */
export interface McpPrompt extends Listed {
  readonly arguments?: readonly (Listed & { readonly required?: boolean | undefined })[] | undefined;
}

/** One message of a server's prompt, in the form that an `Agent` takes as history. */
export type McpPromptMessage =
  | { readonly role: "user"; readonly text: string; readonly content?: readonly Content[] }
  | {
      readonly role: "assistant";
      readonly text: string;
      readonly content?: readonly Content[];
      readonly calls: [];
    };

/** The settings of one request for resources or prompts. */
export interface McpRequestOptions {
  readonly signal?: AbortSignal | undefined;
}

/** A server's resources and prompts. If it refuses a URI, a name or an argument, the error is an `LLMError`. */
export interface McpContent {
  /** Its resources, and then its templates. */
  listResources(options?: McpRequestOptions): Promise<McpResource[]>;
  readResource(uri: string, options?: McpRequestOptions): Promise<McpResourceContent[]>;
  listPrompts(options?: McpRequestOptions): Promise<McpPrompt[]>;
  getPrompt(
    name: string,
    args?: Readonly<Record<string, string>>,
    options?: McpRequestOptions,
  ): Promise<McpPromptMessage[]>;
}
