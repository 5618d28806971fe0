import { LLMError, tool, toolbox } from "toolcrib";
import * as schemas from "./account.tools.js";

@toolbox(schemas.Account)
export class Account {
  balance = 2000;

  /**
   * Pay someone from the account.
   * @param payee Who gets the money.
   */
  @tool({ needsApproval: (_payee, amount) => amount > 100 })
  pay(payee: string, /** In euros. @exclusiveMinimum 0 */ amount: number): string {
    if (amount > this.balance) throw new LLMError(`The account holds only ${this.balance} euros.`);
    this.balance -= amount;
    return `Paid ${amount} euros to ${payee}.`;
  }
}
