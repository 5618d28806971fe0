// An ordinary controller. `@toolbox` and `@tool` are all that it has for toolcrib.
import {
  Body,
  Controller,
  Get,
  NotFoundException,
  Param,
  ParseIntPipe,
  Post,
  Query,
  UseGuards,
} from "@nestjs/common";
import { ApiOperation, ApiParam } from "@nestjs/swagger";
import { InjectRepository } from "@nestjs/typeorm";
import { tool, toolbox } from "toolcrib";
import { Repository } from "typeorm";
import { Order, User } from "./entities.js";
import { CurrentUser, StaffGuard } from "./guards.js";
import { OrderQueryDto, PlaceOrderDto } from "./orders.dto.js";

type ShownOrder = Omit<Order, "costPrice">;

@Controller("orders")
@toolbox({ prefix: "orders_" })
export class OrdersController {
  constructor(@InjectRepository(Order) private readonly orders: Repository<Order>) {}

  @Get()
  @ApiOperation({ summary: "List the customer's orders." })
  @tool
  list(@CurrentUser() user: User, @Query() { status }: OrderQueryDto): Promise<ShownOrder[]> {
    return this.orders.findBy({ customer: { id: user.id }, ...(status && { status }) });
  }

  @Post()
  @ApiOperation({ summary: "Order a product." })
  @tool
  async place(@CurrentUser() user: User, @Body() order: PlaceOrderDto): Promise<ShownOrder> {
    const { id } = await this.orders.save({ ...order, costPrice: 250, customer: user });
    return this.orders.findOneByOrFail({ id });
  }

  @Post(":id/refund")
  @UseGuards(StaffGuard)
  @ApiOperation({ summary: "Refund any customer's order. For staff only." })
  @ApiParam({ name: "id", description: "The order's number." })
  @tool
  async refund(@Param("id", ParseIntPipe) id: number): Promise<ShownOrder> {
    const { affected } = await this.orders.update({ id }, { status: "refunded" });
    if (!affected) throw new NotFoundException(`There is no order ${id}.`);
    return this.orders.findOneByOrFail({ id });
  }
}
