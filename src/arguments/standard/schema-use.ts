// Generated files hold this shape, so its members may be added to but never changed.
import type { StandardSchema } from "../validate/standard-schema.js";

/** One place in the arguments whose type comes from a schema of the user's. */
export interface SchemaUse {
  /** Gives the schema. It gives a promise if the schema's module cannot be imported before the tool's own. */
  readonly schema: () => StandardSchema | Promise<StandardSchema>;
  /** The place is a property, and the schema gives it a value when it is absent. */
  readonly fills?: true;
  /** The method gets the value as it was sent, because the schema's output does not have the declared type. */
  readonly keepsInput?: true;
  /** The place is the root, and empty arguments mean that the parameter was left out. */
  readonly optional?: true;
}
