/* eslint-disable @typescript-eslint/no-explicit-any -- lets a user name their platform's request type */
import type { CanActivate, Type } from "@nestjs/common";
import type { Policy } from "../call/policy.js";
import type { HandlerOptions } from "../mcp/index.js";
import type { ToolSource } from "../toolbox/to-tool-box.js";
import type { ToolBox } from "../toolbox/tool-box.js";

/** Where and how the tools are served over MCP. */
export interface NestMcpOptions extends HandlerOptions {
  /** The route of the endpoint, below any global prefix. */
  readonly path: string;
  /** Guards for the endpoint itself. They run after the global ones. */
  readonly guards?: readonly (Type<CanActivate> | CanActivate)[] | undefined;
  /** Decorators for the endpoint's route, such as the `Public()` that your global guard looks for. */
  readonly decorators?: readonly MethodDecorator[] | undefined;
  /** Lets a caller whom nothing has identified run the tools that have no route and no guard. */
  readonly anonymous?: boolean | undefined;
  /** Chooses what one request is offered, as with `filtered` or `searchable`. It runs after the guards. */
  readonly tools?: ((all: ToolBox, request: any) => ToolSource | Promise<ToolSource>) | undefined;
  /** How long running calls get to finish when the application closes. The default is 10,000. */
  readonly shutdownGraceMs?: number | undefined;
}

/** The settings of `ToolcribModule`: the policy of all its tools, and these. */
export interface ToolcribOptions extends Policy {
  readonly mcp?: NestMcpOptions | undefined;
  /** Adds to the `data` of a call, which has `user` and `request` already. It runs after the guards. */
  readonly data?: ((request: any) => object | Promise<object>) | undefined;
}
