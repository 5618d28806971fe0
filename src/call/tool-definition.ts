import type { JsonSchema } from "../json/json.js";

/** Hints about a tool's behaviour, for clients and people. Nothing enforces them. */
export interface ToolAnnotations {
  readonly title?: string;
  readonly readOnly?: boolean;
  readonly destructive?: boolean;
  readonly idempotent?: boolean;
  readonly openWorld?: boolean;
}

/** A picture that an MCP client may show beside a name. */
export interface Icon {
  readonly src: string;
  readonly mimeType?: string;
  readonly sizes?: readonly string[];
  readonly theme?: "light" | "dark";
}

/** What a source has beside its tools, for MCP. Each kind is a box of its own, so none is listed or called as a tool. */
export type SideKind = "resource" | "prompt" | "completion";

/** What a model is told about a tool. */
export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  /** The JSON Schema of the arguments, with an object at its root. */
  readonly parameters: JsonSchema;
  /** The JSON Schema of a result's `json`. */
  readonly output?: JsonSchema;
  readonly annotations?: ToolAnnotations;
  /** MCP's `_meta`. No model sees it. */
  readonly meta?: Readonly<Record<string, unknown>>;
  readonly icons?: readonly Icon[];
  /** Things that a user might ask this tool for. Only the index of `searchable` reads them. */
  readonly exampleRequests?: readonly string[];
  /** Absent on a tool. */
  readonly kind?: "resource" | "prompt";
  /** A resource's URI, or its template. */
  readonly uri?: string;
  readonly mimeType?: string;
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
