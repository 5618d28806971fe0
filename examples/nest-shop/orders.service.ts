import { Injectable, NotFoundException, UseGuards } from "@nestjs/common";
import { InjectRepository } from "@nestjs/typeorm";
import { tool, toolbox, type Injected, type Int } from "toolcrib";
import { Repository } from "typeorm";
import { Order, User } from "./entities.js";
import { StaffGuard } from "./guards.js";
import { OrderQueryDto, PlaceOrderDto } from "./orders.dto.js";

/** The orders of the signed-in customer. */
@Injectable()
@toolbox({ prefix: "orders_" })
export class OrdersService {
  constructor(@InjectRepository(Order) private readonly orders: Repository<Order>) {}

  /** List the customer's orders. */
  @tool({ annotations: { readOnly: true } })
  list(user: Injected<User>, { status }: OrderQueryDto): Promise<Omit<Order, "costPrice">[]> {
    const where = { customer: { id: user.id }, ...(status && { status }) };
    return this.orders.find({ where, relations: { customer: true } });
  }

  /** Order a product. */
  @tool
  place(user: Injected<User>, order: PlaceOrderDto): Promise<Omit<Order, "costPrice">> {
    return this.orders.save(this.orders.create({ ...order, costPrice: 250, customer: user }));
  }

  /** Refund any customer's order. For staff only. */
  @tool({ annotations: { destructive: true } })
  @UseGuards(StaffGuard)
  async refund(id: Int): Promise<Omit<Order, "costPrice">> {
    const order = await this.orders.findOneBy({ id });
    if (!order) throw new NotFoundException(`There is no order ${id}.`);
    return this.orders.save(Object.assign(order, { status: "refunded" as const }));
  }
}
