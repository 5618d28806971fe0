import { checkPolicy } from "../call/check-policy.js";
import type { Policy } from "../call/policy.js";
import { waitAtMost } from "../mcp/wait.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { discoverTools, type Application, type DiscoveredTools } from "./discover-tools.js";
import { clientErrorText } from "./http-errors.js";
import type { ToolcribOptions } from "./options.js";
import { RequestBox, type Running } from "./request-box.js";
import { RequestScope } from "./request-scope.js";
import { callerOf } from "./route/caller.js";

/** The tools of the whole application. Inject it where an agent needs them. */
export class NestTools {
  readonly #application: Application;
  readonly #data: ToolcribOptions["data"];
  readonly #policy: Policy;
  readonly #running: Running = { calls: new Set(), isClosing: false };
  /** @internal */
  onResourceChanged: ((uri: string) => void) | undefined;
  #tools: DiscoveredTools | undefined;

  /** @internal */
  constructor(application: Application, options: ToolcribOptions) {
    this.#application = application;
    this.#data = options.data;
    const { mapError } = options;
    this.#policy = {
      ...checkPolicy(options, "ToolcribModule", ["mcp", "data"]),
      mapError: (error) => mapError?.(error) ?? clientErrorText(error),
    };
  }

  /**
   * The tools as the caller of `request` may call them. For a background job, pass an object with the `headers` or the
   * `user` that your guards read. Without a request, a tool that has a guard is refused.
   */
  for(request: object | undefined): ToolBox {
    return this.forClient(request ?? undefined, true);
  }

  /** Tells the MCP clients that watch a resource to read it again. */
  resourceChanged(uri: string): void {
    this.onResourceChanged?.(uri);
  }

  /**
   * Unless `isTrusted`, a caller who has no user can only run the tools that have a route or a guard.
   * @internal
   */
  forClient(request: object | undefined, isTrusted: boolean): ToolBox {
    const { config, http } = this.#application;
    const scope = new RequestScope(request, config, this.#data);
    const access = { scope, http, caller: callerOf(request), isTrusted };
    return new RequestBox(() => this.discover(), access, this.#running, this.#policy);
  }

  /** @internal */
  discover({ isAgain = false } = {}): DiscoveredTools {
    return isAgain || !this.#tools ? (this.#tools = discoverTools(this.#application)) : this.#tools;
  }

  /**
   * Refuses new calls, and waits for those that are running.
   * @internal
   */
  async drain(graceMs: number): Promise<void> {
    this.#running.isClosing = true;
    await waitAtMost(graceMs, Promise.allSettled(this.#running.calls));
  }
}
