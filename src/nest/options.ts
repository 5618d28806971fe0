import type { Policy } from "../call/policy.js";
import type { HandlerOptions } from "../mcp/index.js";

/** The token of the module's settings. */
export const OPTIONS = Symbol("toolcrib.options");

/** Where and how the tools are served over MCP. */
export interface NestMcpOptions extends HandlerOptions {
  /** The route of the endpoint, below any global prefix. */
  readonly path: string;
  /** How long running calls get to finish when the application closes. The default is 10,000. */
  readonly shutdownGraceMs?: number | undefined;
}

/** The settings of `ToolcribModule`: the policy of all its tools, and these. */
export interface ToolcribOptions extends Policy {
  readonly mcp?: NestMcpOptions | undefined;
  /** Adds to the `data` of a call, which has `user` and `request` already. It runs after the guards. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets a user name their platform's request type
  readonly data?: ((request: any) => object | Promise<object>) | undefined;
}
