// Serves one sum as a route, as that route's tool and as a provider's tool, on the platform that the argument names.
// It sends its parent the URL, and answers each message with the CPU time that it has used.
import { Body, Controller, Injectable, Module, Post } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import { ExpressAdapter } from "@nestjs/platform-express";
import { FastifyAdapter } from "@nestjs/platform-fastify";
import { tool, toolbox } from "toolcrib";
import { ToolcribModule } from "toolcrib/nest";

@Controller()
@toolbox
class Sums {
  /** Add two numbers. */
  @Post("sums")
  @tool
  routed(@Body() { a, b }: { a: number; b: number }) {
    return `sum=${a + b}`;
  }
}

@Injectable()
@toolbox
class Calculator {
  /** Add two numbers. */
  @tool
  plain(a: number, b: number) {
    return `sum=${a + b}`;
  }
}

@Module({
  imports: [ToolcribModule.forRoot({ mcp: { path: "mcp", anonymous: true } })],
  controllers: [Sums],
  providers: [Calculator],
})
class App {}

const adapter = process.argv[2] === "Fastify" ? new FastifyAdapter() : new ExpressAdapter();
const app = await NestFactory.create(App, adapter, { logger: ["error"] });
await app.listen(0, "127.0.0.1");
process.once("disconnect", () => process.exit());
process.on("message", () => process.send?.(process.cpuUsage()));
process.send?.(await app.getUrl());
