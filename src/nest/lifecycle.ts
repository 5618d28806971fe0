// What `ToolcribModule` does as the application starts and closes.
import type { DynamicModule, Type } from "@nestjs/common";
import { MAX_DELAY_MS } from "../call/abort.js";
import type { Application } from "./discover-tools.js";
import { guardSource } from "./endpoint/endpoint-guards.js";
import { mount } from "./endpoint/mcp-controller.js";
import { McpEndpoint } from "./endpoint/mcp-endpoint.js";
import { Gate } from "./gate.js";
import { NestTools } from "./nest-tools.js";
import type { ToolcribOptions } from "./options.js";
import { moduleOf } from "./request-scope.js";

const SHUTDOWN_GRACE_MS = 10_000;

/** The tools and the endpoint of one application. */
export class Lifecycle {
  private constructor(
    readonly tools: NestTools,
    private readonly endpoint: McpEndpoint | undefined,
    private readonly application: Application,
    private readonly controller: Type,
  ) {}

  /** Nest runs this before it registers any guard or interceptor of the application, so the gate is the first. */
  static async create(
    options: ToolcribOptions,
    application: Application,
    controller: Type,
  ): Promise<Lifecycle> {
    const { mcp, onError } = options;
    const tools = new NestTools(application, options);
    const endpoint = mcp && (await McpEndpoint.create({ onError, ...mcp }, controller, tools));
    tools.onResourceChanged = endpoint && ((uri) => endpoint.handler.resourceChanged(uri));
    const gate = new Gate(endpoint);
    application.config.addGlobalGuard(gate);
    application.config.addGlobalInterceptor(gate);
    const lifecycle = new Lifecycle(tools, endpoint, application, controller);
    // Nest destroys the modules by their distance from the root, and a global one last. Calls must end first.
    for (const module of lifecycle.#ownModules()) module.distance = -1;
    return lifecycle;
  }

  /** Runs before Nest reads the routes. */
  prepareRoutes(): void {
    this.tools.discover({ isAgain: true });
    if (this.endpoint) mount(this.controller, this.endpoint.options.path, this.application.config);
  }

  /** Missing or stale schemas, and a guard that cannot be made, stop the application as it starts. */
  async onModuleInit(): Promise<void> {
    this.tools.discover();
    const { endpoint } = this;
    const { discovery, modules, http } = this.application;
    if (!endpoint || !http.httpAdapter) return;
    endpoint.serveMetadata(http.httpAdapter);
    const importer = [...modules.values()].find(({ metatype }) => {
      const imports = (Reflect.getMetadata("imports", metatype) ?? []) as (
        Partial<DynamicModule> | undefined
      )[];
      return imports.some((each) => each?.controllers?.includes(this.controller));
    });
    const module = moduleOf({ host: importer ?? this.#ownModules()[0], name: "mcp.guards" });
    const guards = endpoint.options.guards ?? [];
    endpoint.guards = await Promise.all(guards.map((guard) => guardSource(guard, discovery, module)));
  }

  async onModuleDestroy(): Promise<void> {
    const graceMs = Math.min(this.endpoint?.options.shutdownGraceMs ?? SHUTDOWN_GRACE_MS, MAX_DELAY_MS);
    await Promise.all([this.endpoint?.handler.close({ graceMs }), this.tools.drain(graceMs)]);
  }

  #ownModules() {
    return [...this.application.modules.values()].filter(({ controllers }) =>
      controllers.has(this.controller),
    );
  }
}
