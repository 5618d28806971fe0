export {
  connectMcpServers,
  type McpServers,
  type McpServersOptions,
} from "./connect/config/connect-servers.js";
export { connectMcp, type McpToolBox } from "./connect/connect-mcp.js";
export type {
  ConnectHttpOptions,
  ConnectOptions,
  ConnectStdioOptions,
  Elicitation,
  ElicitationAnswer,
} from "./connect/options.js";
export type {
  McpPrompt,
  McpPromptMessage,
  McpResource,
  McpResourceContent,
} from "./connect/content-types.js";
export { addToMcpServer, type AddOptions } from "./serve/add-to-server.js";
export type {
  HandlerOptions,
  OAuthOptions,
  RequestOptions,
  ServedTools,
  VerifiedToken,
} from "./serve/http/handler-options.js";
export { createMcpHandler, type McpHandler } from "./serve/http/handler.js";
export { serveHttp, type HttpOptions, type HttpServer } from "./serve/http/serve-http.js";
export type { AskUserOptions, CloseOptions, ServeOptions } from "./serve/options.js";
export { serveStdio, type StdioOptions, type StdioServer } from "./serve/stdio.js";
