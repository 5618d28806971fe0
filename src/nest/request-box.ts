// The application's tools as one caller has them. Nest's guards are a level around each call.
import { denied } from "../call/approval.js";
import type { Around, AroundCall } from "../call/around.js";
import type { ResolvedTool } from "../call/call.js";
import { LLMError } from "../call/llm-error.js";
import type { Policy } from "../call/policy.js";
import type { SideKind, ToolDefinition } from "../call/tool-definition.js";
import { failed, type ToolFailure, type ToolResult } from "../call/tool-result.js";
import { OwnBox, type Match } from "../toolbox/own-box.js";
import type { DiscoveredTools, NestTool } from "./discover-tools.js";
import { userOf } from "./platform.js";
import { isGuarded } from "./provider/identifying-guards.js";
import { passGuardsOf, providerData, providerTool } from "./provider/provider-tool.js";
import { RoutedCall, type RouteAccess } from "./route/routed-call.js";

/** Who calls, and how they reach the application. */
export interface Access extends RouteAccess {
  /** False for an MCP client, whom something must identify before a tool without a route or a guard runs. */
  readonly isTrusted: boolean;
}

/** The calls that an application is running. */
export interface Running {
  readonly calls: Set<Promise<unknown>>;
  isClosing: boolean;
}

/** What `NestTools.for` gives. */
export class RequestBox extends OwnBox {
  constructor(
    // A box may be made in a constructor, before the application knows its routes.
    private readonly tools: () => DiscoveredTools,
    private readonly access: Access,
    private readonly running: Running,
    private readonly policy: Policy,
  ) {
    super({ owner: "NestTools", isFixed: true }, policy);
  }

  get description(): string | undefined {
    return this.tools().description;
  }

  definitions(): readonly ToolDefinition[] {
    return this.tools().definitions;
  }

  protected findTool(name: string, match?: Match): ResolvedTool | undefined {
    const found = this.tools()
      .byName.get(name)
      ?.find(({ definition }) => !match || match(definition));
    if (!found) return undefined;
    const { definition } = found;
    const around: Around = (call, next) => {
      const { calls, isClosing } = this.running;
      if (isClosing && !call.isInner)
        return failed(name, "aborted", "The server is shutting down, so nothing ran.");
      const result = this.#run(found, call, next).finally(() => calls.delete(result));
      calls.add(result);
      return result;
    };
    const tool = found.routed?.tool ?? providerTool(found, this.access.scope);
    return { definition, tool, levels: [{ definition, policy: { around } }] };
  }

  protected override makeSideBox(kind: SideKind): RequestBox | undefined {
    const side = this.tools().sides[kind];
    return side && new RequestBox(() => side, this.access, this.running, this.policy);
  }

  async #run(found: NestTool, call: AroundCall, next: Parameters<Around>[1]): Promise<ToolResult> {
    const { scope, isTrusted } = this.access;
    if (!scope.request && scope.hasGuards(found))
      return unknownCaller(call, "has guards, which need a request. Pass one to NestTools.for()");
    if (found.routed) {
      const routed = new RoutedCall(found, found.routed, this.access, call.data, call.signal);
      return next({ data: routed.data }).finally(() => routed.end());
    }
    try {
      await passGuardsOf(found, scope);
    } catch (thrown) {
      const text = thrown instanceof LLMError ? thrown.message : this.policy.mapError?.(thrown);
      if (!text) throw thrown;
      return denied(call.name, text, thrown);
    }
    if (!isTrusted && !userOf(scope.request ?? {}) && !(await isGuarded(found, scope))) {
      const remedy = "Give it a guard, or set `mcp.guards`, `mcp.authenticate` or `mcp.anonymous`";
      return unknownCaller(
        call,
        `has no route and no guard, and nothing has identified its caller. ${remedy}`,
      );
    }
    return next({ data: await providerData(found, scope, call.data) });
  }
}

function unknownCaller(call: AroundCall, problem: string): ToolFailure {
  const cause = new Error(`Tool \`${call.name}\` ${problem}.`);
  call.reportError(cause);
  return denied(call.name, "the caller is not known.", cause);
}
