export { connectMcp, type McpToolBox } from "./connect/connect-mcp.js";
export type { ConnectHttpOptions, ConnectOptions, ConnectStdioOptions } from "./connect/options.js";
export { addToMcpServer, type AddOptions } from "./serve/add-to-server.js";
export { createMcpHandler, type HandlerOptions, type McpHandler, type ServedTools } from "./serve/handler.js";
export { serveHttp, type HttpOptions, type HttpServer } from "./serve/http.js";
export type { ServeOptions } from "./serve/options.js";
export { serveStdio, type StdioOptions, type StdioServer } from "./serve/stdio.js";
