import {
  Module,
  type DynamicModule,
  type FactoryProvider,
  type ModuleMetadata,
  type Provider,
} from "@nestjs/common";
import { ApplicationConfig, DiscoveryModule, DiscoveryService, HttpAdapterHost } from "@nestjs/core";
import { mcpController } from "./mcp-controller.js";
import { McpEndpoint } from "./mcp-endpoint.js";
import { NestTools } from "./nest-tools.js";
import { OPTIONS, type NestMcpOptions, type ToolcribOptions } from "./options.js";

/** The settings of `forRootAsync`. `mcp` stands outside the factory, because Nest needs its route first. */
export interface ToolcribAsyncOptions
  extends
    Pick<ModuleMetadata, "imports">,
    Pick<FactoryProvider<Omit<ToolcribOptions, "mcp">>, "inject" | "useFactory"> {
  readonly mcp?: NestMcpOptions | undefined;
}

/** Finds every `@toolbox` provider and controller of the application. It is global, and exports `NestTools`. */
export class ToolcribModule {
  /** Import this once, in the root module. */
  static forRoot({ mcp, ...options }: ToolcribOptions = {}): DynamicModule {
    return ToolcribModule.forRootAsync({ mcp, useFactory: () => options });
  }

  /** Like `forRoot`, for settings that need other providers, such as an approver. */
  static forRootAsync({ imports = [], inject, useFactory, mcp }: ToolcribAsyncOptions): DynamicModule {
    const tools: Provider = {
      provide: NestTools,
      inject: [DiscoveryService, ApplicationConfig, OPTIONS],
      useFactory: (...needs: ConstructorParameters<typeof NestTools>) => new NestTools(...needs),
    };
    return {
      module: ToolcribModule,
      global: true,
      imports: [DiscoveryModule, ...imports],
      providers: [{ provide: OPTIONS, inject, useFactory }, tools, ...(mcp ? [endpointProvider(mcp)] : [])],
      controllers: mcp ? [mcpController(mcp.path)] : [],
      exports: [NestTools],
    };
  }
}

function endpointProvider(options: NestMcpOptions): Provider {
  return {
    provide: McpEndpoint,
    inject: [NestTools, HttpAdapterHost],
    useFactory: (tools: NestTools, host: HttpAdapterHost) => McpEndpoint.create(tools, host, options),
  };
}

// Nest's decorators are of the experimental kind, so this package applies them by hand.
Module({})(ToolcribModule);
