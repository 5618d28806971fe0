import { LLMError, tool, toolbox, type Int, type ToolContext } from "toolcrib";
import * as schemas from "./stock.tools.js";

@toolbox(schemas.Stock)
export class Stock {
  private readonly shelves = new Map([
    ["bolt", 40],
    ["nut", 12],
  ]);

  /** Count the parts of each kind. */
  @tool({ annotations: { readOnly: true } })
  count(context: ToolContext): { part: string; left: Int }[] {
    return [...this.shelves].map(([part, left], index) => {
      context.progress(index + 1, this.shelves.size);
      return { part, left };
    });
  }

  /** Take parts off the shelf. */
  @tool
  take(part: string, /** @minimum 1 */ amount: Int = 1): { left: Int } {
    const left = (this.shelves.get(part) ?? 0) - amount;
    if (left < 0) throw new LLMError(`There are not ${amount} of ${part} in stock.`);
    this.shelves.set(part, left);
    // Over stdio this goes to standard error, so it cannot corrupt the protocol.
    console.log(`(server) took ${amount} of ${part}`);
    return { left };
  }
}
