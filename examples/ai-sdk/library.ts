import { LLMError, tool, toolbox, type Int } from "toolcrib";
import * as schemas from "./library.tools.js";

@toolbox(schemas.Library)
export class Library {
  readonly #shelf = new Set(["Dune", "Emma"]);

  /**
   * Lend a book.
   * @param title The book's exact title.
   */
  @tool
  lend(title: string, /** @minimum 1 @maximum 28 */ days: Int = 14) {
    if (!this.#shelf.delete(title)) throw new LLMError(`${title} is not on the shelf.`);
    return { title, days };
  }
}
