import { serveStdio } from "toolcrib/mcp";
import { Stock } from "./stock.js";

await serveStdio(new Stock(), { name: "stock", version: "1.0.0" });
