import type { JsonSchema } from "../json/json.js";
import type { StandardSchema } from "../arguments/validate/standard-schema.js";
import type { ToolContext, ToolOptions } from "../call/tool-settings.js";

export type { StandardSchema };

/** One hand-written tool: an object literal or an instance of a class. */
export interface Tool<In = Record<string, unknown>, Out = unknown> extends ToolOptions<
  [args: NoInfer<In>, context: ToolContext],
  NoInfer<Out>
> {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema of any draft, a schema from zod or its kind, or `schemaOf<In>()`. */
  readonly parameters: StandardSchema<In> | (JsonSchema & { readonly "~standard"?: never });
  /** The JSON Schema of the result. */
  readonly output?: JsonSchema;
  execute(args: In, context: ToolContext): Out | Promise<Out>;
}
