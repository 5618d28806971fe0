import {
  Inject,
  Module,
  type DynamicModule,
  type FactoryProvider,
  type ModuleMetadata,
} from "@nestjs/common";
import {
  ApplicationConfig,
  DiscoveryModule,
  DiscoveryService,
  HttpAdapterHost,
  ModulesContainer,
} from "@nestjs/core";
import { checkPeer } from "../peers/check-peer.js";
import { mcpController } from "./endpoint/mcp-controller.js";
import { Lifecycle } from "./lifecycle.js";
import { NestTools } from "./nest-tools.js";
import type { NestMcpOptions, ToolcribOptions } from "./options.js";

const OPTIONS = Symbol("toolcrib.options");

/** What the factory of `forRootAsync` gives. Its `mcp` adds to the one beside the factory. */
type FactoryOptions = Omit<ToolcribOptions, "mcp"> & {
  readonly mcp?: Partial<Omit<NestMcpOptions, "decorators">> | undefined;
};

/** The settings of `forRootAsync`. */
export interface ToolcribAsyncOptions
  extends Pick<ModuleMetadata, "imports">, Pick<FactoryProvider<FactoryOptions>, "inject" | "useFactory"> {
  /** The options of the endpoint that need no provider. `decorators` can only stand here. */
  readonly mcp?: Partial<NestMcpOptions> | undefined;
}

/** Finds every `@toolbox` provider and controller of the application. It is global, and exports `NestTools`. */
export class ToolcribModule {
  /** @internal */
  constructor(private readonly lifecycle: Lifecycle) {}

  /** Import this once, in the root module. */
  static forRoot({ mcp, ...options }: ToolcribOptions = {}): DynamicModule {
    return ToolcribModule.forRootAsync({ mcp, useFactory: () => options });
  }

  /** Like `forRoot`, for settings that need other providers, such as `ConfigService` or an approver. */
  static forRootAsync({ imports = [], inject, useFactory, mcp }: ToolcribAsyncOptions): DynamicModule {
    checkPeer("toolcrib/nest", "@nestjs/core");
    const controller = mcpController(mcp?.decorators);
    const lifecycle: FactoryProvider = {
      provide: Lifecycle,
      inject: [OPTIONS, DiscoveryService, ModulesContainer, ApplicationConfig, HttpAdapterHost],
      useFactory: (
        made: FactoryOptions,
        discovery: DiscoveryService,
        modules: ModulesContainer,
        config: ApplicationConfig,
        http: HttpAdapterHost,
      ) => Lifecycle.create(merged(made, mcp), { discovery, modules, config, http }, controller),
    };
    return {
      module: ToolcribModule,
      global: true,
      imports: [DiscoveryModule, ...imports],
      providers: [
        { provide: OPTIONS, inject, useFactory },
        lifecycle,
        { provide: NestTools, inject: [Lifecycle], useFactory: ({ tools }: Lifecycle) => tools },
      ],
      controllers: [controller],
      exports: [NestTools],
    };
  }

  /**
   * Nest calls this for a module's middleware: after the prefix and the versioning are set, and before it reads routes.
   * @internal
   */
  configure(): void {
    this.lifecycle.prepareRoutes();
  }
}

function merged(made: FactoryOptions, mcp: ToolcribAsyncOptions["mcp"]): ToolcribOptions {
  if (made.mcp && "decorators" in made.mcp)
    throw new TypeError(
      "ToolcribModule: Nest reads `mcp.decorators` before the factory runs. Put them beside it.",
    );
  return { ...made, mcp: (mcp ?? made.mcp) && ({ ...mcp, ...made.mcp } as NestMcpOptions) };
}

// Nest's decorators are of the experimental kind, so this package applies them by hand.
Module({})(ToolcribModule);
Inject(Lifecycle)(ToolcribModule, undefined, 0);
