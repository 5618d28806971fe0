// How each contender's users write the tools, and its shortest ordinary path from a model's JSON text to the text
// that goes back. `file` is the source of one group of tools; `index` exports `call(name, text)`.
const each = (tools, write) => tools.map(write).join("\n");
const execute = (tool) => `async (args) => (${tool.result})`;

function service(tools, { mark = "", int }) {
  return `class Service {\n${each(
    tools,
    (tool) =>
      `  /** ${tool.description} */\n  ${mark}async ${tool.name}(args: ${tool.type({ int })}) {\n    return ${tool.result};\n  }`,
  )}\n}`;
}

function zodFile(imports, entry) {
  return (tools) =>
    `import { z } from "zod";\n${imports}\nexport default [\n${each(tools, (tool) => `${entry(tool)},`)}\n];`;
}

const about = (tool) => `name: "${tool.name}", description: "${tool.description}"`;
const BY_NAME = "const tools = new Map(groups.flat().map((tool) => [tool.name, tool]));";

export const CONTENDERS = {
  toolcrib: {
    typescript: true,
    file: (tools) => `import { tool, toolbox, type Int } from "toolcrib";
@toolbox
export ${service(tools, { mark: "@tool ", int: (name, min, max) => `\n/** @minimum ${min} @maximum ${max} */\n${name}: Int` })}
export default new Service();`,
    index: `import { ToolBoxSet } from "toolcrib";
export const tools = new ToolBoxSet(groups);
export const call = (name: string, text: string) => tools.call(name, text);`,
  },

  typia: {
    typescript: true,
    file: (tools) => `import typia, { type tags } from "typia";
export ${service(tools, { int: (name, min, max) => `${name}: number & tags.Type<"int32"> & tags.Minimum<${min}> & tags.Maximum<${max}>` })}
export default typia.llm.controller<Service, { equals: true }>("service", new Service());`,
    index: `import { LlmJson } from "@typia/utils";
const tools = new Map(groups.flatMap(({ application, execute }) => application.functions.map((fn) => [fn.name, { fn, execute: execute as any }] as const)));
export async function call(name: string, text: string) {
  const { fn, execute } = tools.get(name)!;
  const parsed = fn.parse(text);
  if (!parsed.success) return JSON.stringify(parsed.errors);
  const checked = fn.validate(parsed.data);
  return checked.success ? JSON.stringify(await execute[name](checked.data)) : LlmJson.stringify(checked);
}`,
  },

  zod: {
    file: zodFile("", (tool) => `{ ${about(tool)}, schema: ${tool.zod}, execute: ${execute(tool)} }`),
    index: `import { z } from "zod";
${BY_NAME}
export async function call(name, text) {
  const { schema, execute } = tools.get(name);
  const parsed = schema.safeParse(JSON.parse(text));
  return parsed.success ? JSON.stringify(await execute(parsed.data)) : z.prettifyError(parsed.error);
}`,
  },

  // The steps that generateText takes for one call, without its loop.
  ai: {
    file: zodFile(
      'import { tool, zodSchema } from "ai";',
      (tool) => `tool({ ${about(tool)}, inputSchema: zodSchema(${tool.zod}), execute: ${execute(tool)} })`,
    ),
    index: `import { InvalidToolInputError } from "ai";
import { safeParseJSON } from "@ai-sdk/provider-utils";
${BY_NAME}
export async function call(name, text) {
  const { inputSchema, execute } = tools.get(name);
  const parsed = await safeParseJSON({ text, schema: inputSchema });
  if (!parsed.success) return new InvalidToolInputError({ toolName: name, toolInput: text, cause: parsed.error }).message;
  return JSON.stringify(await execute(parsed.value, { toolCallId: "1", messages: [] }));
}`,
  },

  LangChain: {
    file: zodFile(
      'import { tool } from "@langchain/core/tools";',
      (tool) => `tool(${execute(tool)}, { ${about(tool)}, schema: ${tool.zod} })`,
    ),
    index: `${BY_NAME}
export const call = (name, text) =>
  tools.get(name).invoke(JSON.parse(text)).then(JSON.stringify, (error) => error.message);`,
  },

  // Its default answer to bad arguments says nothing about them, so it is given a way to.
  Agents: {
    file: zodFile(
      `import { tool } from "@openai/agents";
const errorFunction = (_, error) => error.originalError?.message ?? error.message;`,
      (tool) => `tool({ ${about(tool)}, parameters: ${tool.zod}, errorFunction, execute: ${execute(tool)} })`,
    ),
    index: `import { RunContext } from "@openai/agents";
${BY_NAME}
const context = new RunContext();
export async function call(name, text) {
  const result = await tools.get(name).invoke(context, text);
  return typeof result === "string" ? result : JSON.stringify(result);
}`,
    env: { OPENAI_AGENTS_DISABLE_TRACING: "1", OPENAI_AGENTS_DONT_LOG_TOOL_DATA: "0" },
  },

  // A server's tools can be reached only through a transport. This one is in memory, and has no client behind it.
  "MCP SDK": {
    file: zodFile("", (tool) => `{ ${about(tool)}, inputSchema: ${tool.zod}, execute: ${execute(tool)} }`),
    index: `import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
const server = new McpServer({ name: "bench", version: "1" });
for (const { name, execute, ...config } of groups.flat()) {
  server.registerTool(name, config, async (args) => ({ content: [{ type: "text", text: JSON.stringify(await execute(args)) }] }));
}
const [near, far] = InMemoryTransport.createLinkedPair();
await server.connect(far);
let id = 0;
export const call = (name, text) =>
  new Promise((resolve) => {
    near.onmessage = ({ result }) => resolve(result.content[0].text);
    near.send({ jsonrpc: "2.0", id: id++, method: "tools/call", params: { name, arguments: JSON.parse(text) } });
  });`,
  },
};
