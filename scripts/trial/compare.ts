// Gives the same tasks to our agent and to the AI SDK. Both stop at the first call that reaches a tool.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, jsonSchema, stepCountIs, tool } from "ai";
import OpenAI from "openai";
import { openaiChat } from "toolcrib/openai";
import { evaluate, type Attempt } from "toolcrib/testing";
import { z } from "zod";
import { readRows } from "../data-rows.js";
import { RESULTS, type Outcome, type Row } from "./figures.js";
import { readTasks, type Task } from "./tasks.js";

const MAX_STEPS = 2;
const MAX_OUTPUT_TOKENS = 128;

interface Server {
  baseURL: string;
  fetch: typeof fetch;
}

interface Request {
  messages: unknown;
  tools?: OpenAI.ChatCompletionFunctionTool[];
  tool_choice?: unknown;
}

/** Appends a row to the results in `folder` for each task that has none yet. */
export async function compareAgents(baseURL: string, data: string, folder: string): Promise<void> {
  const done = existsSync(join(folder, RESULTS)) ? readRows<Row>(folder, RESULTS) : [];
  for (const task of readTasks(data)) {
    if (done.some(({ id }) => id === task.id)) continue;
    const server = { baseURL, fetch: answeringOnce() };
    const row: Row = { id: task.id, toolcrib: await ours(server, task), aiSdk: await theirs(server, task) };
    appendFileSync(join(folder, RESULTS), `${JSON.stringify(row)}\n`);
    console.log(`${task.id}: toolcrib ${row.toolcrib.isRight}, AI SDK ${row.aiSdk.isRight}`);
  }
}

/**
 * A `fetch` that gives the same reply to the same prompt. Even at temperature 0 the server does not: its rounding
 * depends on what it has cached, which would count for or against the agent that asks second.
 */
function answeringOnce(): typeof fetch {
  const replies = new Map<string, Response>();
  return async (url, init) => {
    const { messages, tools = [], tool_choice = "auto" } = JSON.parse(init?.body as string) as Request;
    const shown = tools.map(({ function: { name, description, parameters } }) => [
      name,
      description,
      parameters,
    ]);
    const key = JSON.stringify([messages, shown, tool_choice]);
    const reply = replies.get(key) ?? (await fetch(url, init));
    if (reply.ok) replies.set(key, reply);
    return reply.clone();
  };
}

async function ours(server: Server, { instructions, prompt, tools, expected }: Task): Promise<Outcome> {
  const client = new OpenAI({ ...server, apiKey: "none" });
  const { cases } = await evaluate({
    model: openaiChat(client, "local", { temperature: 0, max_tokens: MAX_OUTPUT_TOKENS }),
    instructions,
    tools: tools.map((each) => ({ ...each, execute() {} })),
    cases: [{ prompt, calls: [expected] }],
    maxSteps: MAX_STEPS,
    stopEarly: true,
    onProgress() {},
  });
  const { passed, calls, wrongCalls, repairs, refusals, steps, usage, error, text } = cases[0]
    ?.runs[0] as Attempt;
  // A server that is down says nothing about an agent.
  if (error?.kind === "model") throw new Error(error.message);
  const { inputTokens, outputTokens } = usage;
  const details = { calls, repairs, refusals, error, text };
  return { isRight: passed, wrongCalls, steps, inputTokens, outputTokens, details };
}

async function theirs(server: Server, { instructions, prompt, tools, expected }: Task): Promise<Outcome> {
  const calls: { name: string; args: unknown }[] = [];
  const entries = tools.map(({ name, description, parameters }) => {
    // A plain JSON Schema is not validated by the SDK. Its users write zod, so zod checks the arguments.
    const validator = z.fromJSONSchema(parameters);
    const inputSchema = jsonSchema(parameters, {
      validate(input) {
        const parsed = validator.safeParse(input);
        return parsed.success ? { success: true, value: parsed.data } : parsed;
      },
    });
    return [name, tool({ description, inputSchema, execute: (args) => calls.push({ name, args }) })] as const;
  });
  const { steps, text, finishReason } = await generateText({
    model: createOpenAICompatible({ name: "local", ...server })("local"),
    ...(instructions && { instructions }),
    prompt,
    tools: Object.fromEntries(entries),
    temperature: 0,
    maxOutputTokens: MAX_OUTPUT_TOKENS,
    stopWhen: [stepCountIs(MAX_STEPS), () => calls.length > 0],
  });
  const hasRight = calls.some(({ name, args }) => name === expected.name && expected.args(args));
  return {
    isRight: hasRight && calls.length === 1,
    wrongCalls: calls.length - Number(hasRight),
    steps: steps.length,
    inputTokens: steps.reduce((sum, step) => sum + (step.usage.inputTokens ?? 0), 0),
    outputTokens: steps.reduce((sum, step) => sum + (step.usage.outputTokens ?? 0), 0),
    details: { calls, finishReason, text },
  };
}
