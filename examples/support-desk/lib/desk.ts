import { setTimeout as sleep } from "node:timers/promises";
import { LLMError, tool, toolbox, type Injected, type Int, type ToolContext } from "toolcrib";
import { change, rows } from "./db";
import { dollars } from "./money";
import type { User } from "./session";

/** The rows also have `supplierCents`. It is not listed here, so it reaches neither the model nor the page. */
export interface Order {
  id: string;
  item: string;
  status: "shipped" | "delivered";
  cents: Int;
  refundedCents: Int;
}

export interface Scan {
  place: string;
  event: string;
}

/** Helps a customer with their own orders. */
@toolbox
export class Desk {
  /** List the customer's orders. */
  @tool({ annotations: { readOnly: true } })
  orders(user: Injected<User>): Order[] {
    const refunded = "select coalesce(sum(cents), 0) from refunds where orderId = orders.id";
    return rows(`select *, (${refunded}) as refundedCents from orders where userId = ? order by id`, user.id);
  }

  /** Follow an order's parcel, scan by scan. */
  @tool({ annotations: { readOnly: true } })
  async *track(user: Injected<User>, orderId: string): AsyncGenerator<Scan> {
    const { id } = this.#find(user, orderId);
    for (const scan of rows<Scan>("select * from scans where orderId = ? order by rowid", id)) {
      // Stands for a carrier's slow API.
      await sleep(600);
      yield scan;
    }
  }

  /**
   * Refund part of an order.
   * @param cents The amount. The default is the usual goodwill credit.
   */
  @tool({ needsApproval: true })
  refund(
    user: Injected<User>,
    { callId }: ToolContext,
    orderId: string,
    /** @minimum 1 */ cents: Int = 500,
    reason: "damaged" | "late" | "goodwill" = "goodwill",
  ): { refundedCents: Int; leftCents: Int } {
    const order = this.#find(user, orderId);
    const left = order.cents - order.refundedCents;
    if (cents > left) throw new LLMError(`Only ${dollars(left)} of order ${orderId} is left to refund.`);
    change("insert into refunds values (?, ?, ?, ?)", String(callId), orderId, cents, reason);
    return { refundedCents: cents, leftCents: left - cents };
  }

  #find(user: User, orderId: string): Order {
    const order = this.orders(user).find(({ id }) => id === orderId);
    if (!order) throw new LLMError(`You have no order ${orderId}.`);
    return order;
  }
}
