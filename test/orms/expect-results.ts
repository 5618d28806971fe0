import { instanceToPlain } from "class-transformer";
import assert from "node:assert/strict";
import { test } from "node:test";
import { formatOutput, toToolBox, type Middleware, type Policy } from "toolcrib";

const rebuilding: Middleware = async (_call, next) => {
  const result = await next();
  return result.ok
    ? {
        ...result,
        value: [result.value]
          .flat(Array.isArray(result.value) ? 1 : 0)
          .map((each) => ({ ...(each as object) })),
      }
    : result;
};

/** Each tool gives the expected JSON: as it is, through `instanceToPlain`, and spread by middleware. */
export function expectResults(library: string, source: object, expected: Record<string, unknown>): void {
  const box = toToolBox(source);
  assert.deepEqual(
    box.definitions().map(({ name }) => name),
    Object.keys(expected),
  );
  for (const [name, json] of Object.entries(expected)) {
    const ways: [string, Policy, unknown][] = [
      ["", {}, json],
      [" through instanceToPlain", { serialize: instanceToPlain }, json],
      [" through middleware", { middleware: [rebuilding] }, [json].flat()],
    ];
    for (const [way, policy, wanted] of ways) {
      void test(`${library}: ${name}${way}`, async () => {
        const result = await box.call(name, {}, policy);
        assert.deepEqual(result.ok && result.json, wanted);
        assert.doesNotMatch(JSON.stringify(result) + formatOutput(result, { maxChars: Infinity }), /SECRET/);
      });
    }
  }
}
