import type { JsonSchema } from "../arguments/json.js";
import type { CallOptions } from "./policy.js";
import type { ToolResult } from "./tool-result.js";

/** Hints about a tool's behaviour, for clients and people. Nothing enforces them. */
export interface ToolAnnotations {
  readonly title?: string;
  readonly readOnly?: boolean;
  readonly destructive?: boolean;
  readonly idempotent?: boolean;
  readonly openWorld?: boolean;
}

/** What a model is told about a tool. */
export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  /** The JSON Schema of the arguments, with an object at its root. */
  readonly parameters: JsonSchema;
  /** The JSON Schema of a result's `json`. */
  readonly output?: JsonSchema;
  readonly annotations?: ToolAnnotations;
}

/** The ways to render for people. */
export type DisplayStyle = "plain" | "ansi" | "markdown";

/** One renderer for every style, or one for each style that should differ from the default. */
export type Renderers<T> =
  | { render(subject: T, style: DisplayStyle): string }["render"]
  | { plain?(subject: T): string; ansi?(subject: T): string; markdown?(subject: T): string };

/** A tool's own rendering for people. */
export interface Display<In = unknown, Out = unknown> {
  /** Renders a call from its arguments object, in JSON form. */
  readonly input?: Renderers<In>;
  /** Renders a successful result from the value that the tool returned. */
  readonly output?: Renderers<Out>;
}

/** A group of tools. Implement it by hand for full control. */
export interface ToolBox {
  definitions(): readonly ToolDefinition[];
  /** Runs a tool on the model's JSON text, or on a value already parsed. It never rejects. */
  call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult>;
  /** Calls `listener` whenever the list of tools changes. Returns the function that stops it. */
  onChange?(listener: () => void): () => void;
  /** A tool's own rendering for people. */
  display?(name: string): Display | undefined;
}
