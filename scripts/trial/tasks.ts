// A sample of the Berkeley Function Calling Leaderboard, and its rules for what is right.
import assert from "node:assert";
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { JsonSchema } from "toolcrib";
import { readRows } from "../data-rows.js";

/** Each of these has one tool. The other live sets have prompts four times as long. */
const FILE = "BFCL_v4_live_simple.json";
const SEED = "toolcrib-1";
const COUNT = 100;
const JSON_TYPES: Record<string, string | undefined> = {
  dict: "object",
  float: "number",
  tuple: "array",
  any: undefined,
};

type Schema = JsonSchema & { properties?: Record<string, Schema>; items?: Schema };
/** For each argument, the values that are right. `""` among them means that it may be left out. */
type Allowed = Record<string, unknown[]>;

interface Question {
  id: string;
  question: [{ role: string; content: string }[]];
  function: { name: string; description: string; parameters: Schema }[];
}

/** One prompt, with its tools. */
export interface Task {
  id: string;
  instructions: string | undefined;
  prompt: string;
  tools: Question["function"];
  expected: { name: string; args: (args: unknown) => boolean };
}

/** The sample, from the leaderboard's `bfcl_eval/data` folder. Any first part of it is a random sample too. */
export function readTasks(folder: string): Task[] {
  const answers = readRows<{ id: string; ground_truth: [Record<string, Allowed>] }>(
    folder,
    `possible_answer/${FILE}`,
  );
  const rank = (id: string) => createHash("sha256").update(`${SEED} ${id}`).digest("hex");
  return readRows<Question>(folder, FILE)
    .filter(({ question: [messages] }) => messages.filter(({ role }) => role !== "system").length === 1)
    .sort((left, right) => (rank(left.id) < rank(right.id) ? -1 : 1))
    .slice(0, COUNT)
    .map((row) => toTask(row, answers.find(({ id }) => id === row.id)?.ground_truth[0] ?? {}));
}

function toTask(
  { id, question: [messages], function: functions }: Question,
  truth: Record<string, Allowed>,
): Task {
  const [name, allowed] = Object.entries(truth)[0] ?? assert.fail(`${id} has no answer.`);
  // As the leaderboard does for APIs that refuse a dot.
  const legal = (text: string) => text.replaceAll(".", "_");
  const schema = functions.find((tool) => tool.name === name)?.parameters;
  return {
    id,
    instructions: messages.find(({ role }) => role === "system")?.content,
    prompt: messages.find(({ role }) => role === "user")?.content ?? "",
    tools: functions.map((tool) => ({
      ...tool,
      name: legal(tool.name),
      parameters: toJsonSchema(tool.parameters),
    })),
    expected: { name: legal(name), args: (args) => isRight(allowed, args, schema) },
  };
}

function toJsonSchema({ type, properties, items, ...others }: Schema): Schema {
  const jsonType = String(type) in JSON_TYPES ? JSON_TYPES[String(type)] : type;
  const members = Object.entries(properties ?? {}).map(([key, value]) => [key, toJsonSchema(value)] as const);
  return {
    ...(jsonType ? { type: jsonType } : {}),
    ...others,
    ...(properties && { properties: Object.fromEntries(members) }),
    ...(items && { items: toJsonSchema(items) }),
  };
}

function isRight(truth: unknown, value: unknown, schema: Schema | undefined): boolean {
  if (typeof truth === "string") return typeof value === "string" && loosely(truth) === loosely(value);
  if (typeof truth !== "object" || truth === null) return truth === value;
  if (Array.isArray(truth)) {
    const isAsLong = Array.isArray(value) && value.length === truth.length;
    return isAsLong && truth.every((item, at) => isRight(item, value[at], schema?.items));
  }
  if (typeof value !== "object" || value === null) return false;
  return Object.keys({ ...truth, ...value }).every((key) => {
    const options = [(truth as Allowed)[key] ?? ""].flat();
    const [member, memberSchema] = [(value as Record<string, unknown>)[key], schema?.properties?.[key]];
    // Both agents fill in defaults, so one counts as left out.
    const isLeftOut = member === undefined || isDeepStrictEqual(member, memberSchema?.default);
    return (
      (isLeftOut && options.includes("")) || options.some((option) => isRight(option, member, memberSchema))
    );
  });
}

function loosely(text: string): string {
  return text
    .replace(/[ ,./\-_*^]/g, "")
    .replaceAll("'", '"')
    .toLowerCase();
}
