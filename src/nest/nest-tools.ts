import type { ApplicationConfig, DiscoveryService } from "@nestjs/core";
import type { ResolvedTool } from "../call/call.js";
import { checkPolicy } from "../call/check-policy.js";
import type { Policy } from "../call/policy.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { OwnBox } from "../toolbox/own-box.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { callInRequest } from "./call-in-request.js";
import { discoverTools, type DiscoveredTools } from "./discover-tools.js";
import { clientErrorText } from "./http-errors.js";
import type { ToolcribOptions } from "./options.js";
import { RequestScope } from "./request-scope.js";

/** The tools of the whole application. Inject it where an agent needs them. */
export class NestTools {
  readonly #discovery: DiscoveryService;
  readonly #config: ApplicationConfig;
  readonly #data: ToolcribOptions["data"];
  readonly #policy: Policy;
  #tools: DiscoveredTools | undefined;

  /** @internal */
  constructor(discovery: DiscoveryService, config: ApplicationConfig, options: ToolcribOptions) {
    this.#discovery = discovery;
    this.#config = config;
    this.#data = options.data;
    const { mapError } = options;
    this.#policy = {
      ...checkPolicy(options, "ToolcribModule"),
      mapError: (error) => mapError?.(error) ?? clientErrorText(error),
    };
  }

  /**
   * Missing or stale schemas stop the application as it starts.
   * @internal
   */
  onModuleInit(): void {
    this.#discovered();
  }

  /** The tools as the user of `request` may call them. Without a request, a tool that has a guard is refused. */
  for(request: object | undefined): ToolBox {
    const scope = new RequestScope(request ?? undefined, this.#config, this.#data);
    return new RequestBox(this.#discovered(), scope, this.#policy);
  }

  #discovered(): DiscoveredTools {
    return (this.#tools ??= discoverTools(this.#discovery));
  }
}

class RequestBox extends OwnBox {
  readonly description: string | undefined;

  constructor(
    private readonly tools: DiscoveredTools,
    private readonly scope: RequestScope,
    policy: Policy,
  ) {
    super({ owner: "NestTools", isFixed: true }, policy);
    this.description = tools.set.description;
  }

  definitions(): readonly ToolDefinition[] {
    return this.tools.set.definitions();
  }

  protected findTool(name: string): ResolvedTool | undefined {
    const found = this.tools.byName.get(name);
    if (!found) return undefined;
    const { definition, options } = found.tool;
    return {
      definition,
      tool: {
        definition,
        options,
        isSameTool: true,
        delegate: (request) => callInRequest(found, this.scope, request),
      },
      levels: [],
    };
  }
}
