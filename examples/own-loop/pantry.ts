import { LLMError, tool, toolbox } from "toolcrib";
import * as schemas from "./pantry.tools.js";

@toolbox(schemas.Pantry)
export class Pantry {
  constructor(private readonly grams: ReadonlyMap<string, number>) {}

  /**
   * Say how much of an ingredient there is.
   * @param ingredient Its name in lower case, such as "flour".
   */
  @tool
  stock(ingredient: string, unit: "g" | "kg" = "g"): string {
    const grams = this.grams.get(ingredient);
    if (grams === undefined) throw new LLMError(`There is no ${ingredient}.`);
    return `${unit === "g" ? grams : grams / 1000} ${unit}`;
  }
}
