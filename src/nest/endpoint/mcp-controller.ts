// The MCP endpoint is a route, so that the application's middleware and global guards run in front of it.
import { All, Controller, Res, Version, VERSION_NEUTRAL, VersioningType, type Type } from "@nestjs/common";
import type { ApplicationConfig } from "@nestjs/core";

/** A controller that has no route yet, since its path may come from a provider. */
export function mcpController(decorators: readonly MethodDecorator[] = []): Type {
  class McpController {
    /** The gate answers in its place. */
    answer(): void {}
  }

  const { prototype } = McpController;
  Controller()(McpController);
  Res()(prototype, "answer", 0);
  for (const decorator of decorators) decorator(prototype, "answer", { value: prototype.answer });
  return McpController;
}

/** Gives the controller its route. MCP clients name no version, but a URL with the default one works too. */
export function mount(controller: Type, path: string, config: ApplicationConfig): void {
  const prototype = controller.prototype as { answer(): void };
  const versioning = config.getVersioning();
  const inUrl = versioning?.type === VersioningType.URI ? [versioning.defaultVersion ?? []].flat() : [];
  const versions = [...new Set([VERSION_NEUTRAL, ...inUrl])] as (string | typeof VERSION_NEUTRAL)[];
  for (const decorator of [All(path), Version(versions.length > 1 ? versions : VERSION_NEUTRAL)])
    decorator(prototype, "answer", { value: prototype.answer });
}
