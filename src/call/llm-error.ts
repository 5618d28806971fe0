import { isInstance } from "./mark.js";

const MARK = /* @__PURE__ */ Symbol.for("toolcrib.LLMError");

/**
 * Throw this from a tool to tell the model what went wrong. The message of any other error is kept from it.
 *
 * @example
 * if (!order) throw new LLMError(`There is no order ${id}.`);
 */
export class LLMError extends Error {
  override name = "LLMError";

  /** @internal */
  get [MARK](): true {
    return true;
  }

  /** @internal */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return isInstance(value, MARK, LLMError, this);
  }
}
