import { Module, ValidationPipe, type OnModuleInit } from "@nestjs/common";
import { APP_GUARD, APP_PIPE } from "@nestjs/core";
import { TypeOrmModule } from "@nestjs/typeorm";
import { ToolcribModule } from "toolcrib/nest";
import { DataSource } from "typeorm";
import { Order, User } from "./entities.js";
import { ApiKeyGuard } from "./guards.js";
import { OrdersController } from "./orders.controller.js";

@Module({
  imports: [
    // SQLite in memory, through its WebAssembly build.
    TypeOrmModule.forRoot({ type: "sqljs", entities: [User, Order], synchronize: true }),
    TypeOrmModule.forFeature([User, Order]),
    ToolcribModule.forRoot({ mcp: { path: "/mcp", name: "shop" } }),
  ],
  controllers: [OrdersController],
  providers: [
    { provide: APP_GUARD, useClass: ApiKeyGuard },
    { provide: APP_PIPE, useValue: new ValidationPipe({ transform: true, whitelist: true }) },
  ],
})
export class ShopModule implements OnModuleInit {
  constructor(private readonly database: DataSource) {}

  async onModuleInit(): Promise<void> {
    await this.database.getRepository(User).save([
      { name: "Customer", apiKey: "customer-key" },
      { name: "Clerk", apiKey: "clerk-key", isStaff: true },
    ]);
  }
}
