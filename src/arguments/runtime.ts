// The entry point `toolcrib/runtime`: what generated files import. Files of every released format depend on it.
export { formats } from "../schema/formats.js";
export type { FunctionSchema, ToolboxSchemas, TypeSchema, TypeSchemaOf } from "./generated-format.js";
export type { ObjectWith, UrlShape } from "./stale-type.js";
export { withSchemas } from "./standard/with-schemas.js";
export { keywords } from "../schema/keywords.js";
