import { isObject } from "../json/json.js";

/** Says what is wrong with the value at `path`, or nothing. */
type Check = (value: unknown, path: string) => string | undefined;

function must(expected: string, test: (value: unknown) => boolean): Check {
  return (value, path) => (test(value) ? undefined : `${path} must be ${expected}`);
}

function optional(check: Check): Check {
  return (value, path) => (value === undefined ? undefined : check(value, path));
}

function listOf(check: Check): Check {
  return (value, path) =>
    Array.isArray(value)
      ? Array.from(value, (item, index) => check(item, `${path}[${index}]`)).find(Boolean)
      : `${path} must be an array`;
}

function record(fields: Record<string, Check>): Check {
  return (value, path) =>
    isObject(value)
      ? Object.entries(fields)
          .map(([key, check]) => check(value[key], `${path}.${key}`))
          .find(Boolean)
      : `${path} must be an object`;
}

/** Says how `message`, which is called `path`, differs from a `Message`, or nothing if it is one. */
export function messageFault(message: unknown, path: string): string | undefined {
  const text = must("a string", (value) => typeof value === "string");
  const words = must("a string that is not blank", (value) => typeof value === "string" && /\S/.test(value));
  const present = must("present", (value) => value !== undefined);
  const oneOf = (...names: unknown[]): Check =>
    must(`one of ${names.join(", ")}`, (value) => names.includes(value));
  const content = optional(
    listOf(record({ type: oneOf("image", "audio", "document"), data: text, mimeType: text })),
  );

  switch (isObject(message) && message.role) {
    case "user": {
      const hasMedia = Boolean((message as { content?: unknown[] | null }).content?.length);
      return record({ text: hasMedia ? text : words, content })(message, path);
    }
    case "assistant": {
      const calls = listOf(record({ id: words, name: text, args: present, problem: optional(text) }));
      const native = optional(record({ format: text, turn: present }));
      return record({ text, calls, native })(message, path);
    }
    case "tool": {
      const ok = must("a boolean", (value) => typeof value === "boolean");
      const ids = { callId: optional(words), uniqueId: optional(words), approvalId: optional(words) };
      const subAgent = optional(record({ uniqueId: words, messages: listOf(present) }));
      const pending = optional(record({ name: text, args: record({}), ...ids, subAgent }));
      const count = must("true, 1 or 2", (value) => value === true || value === 1 || value === 2);
      const demand = optional(record({ needsApproval: optional(count), approvers: optional(count) }));
      const answer = record({ callId: words, name: text, ok, text, content, pending });
      return record({ results: listOf(answer), demand })(message, path);
    }
    default:
      return record({ role: oneOf("user", "assistant", "tool") })(message, path);
  }
}
