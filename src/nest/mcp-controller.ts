import { All, Controller, Inject, Req, Res, type Type } from "@nestjs/common";
import { McpEndpoint, type Request, type Response } from "./mcp-endpoint.js";

/** A controller for the MCP endpoint, so that the application's middleware and global guards run in front of it. */
export function mcpController(path: string): Type {
  if (typeof path !== "string") throw new TypeError('ToolcribModule: `mcp` needs a `path`, such as "/mcp".');

  class McpController {
    constructor(private readonly endpoint: McpEndpoint) {}

    answer(request: Request, response: Response): Promise<void> {
      return this.endpoint.answer(request, response);
    }
  }

  const { prototype } = McpController;
  Controller(path)(McpController);
  Inject(McpEndpoint)(McpController, undefined, 0);
  Req()(prototype, "answer", 0);
  Res()(prototype, "answer", 1);
  All()(prototype, "answer", { value: prototype.answer });
  return McpController;
}
