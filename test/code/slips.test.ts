import { expect, test } from "@jest/globals";
import { LLMError } from "toolcrib";
import { codeMode } from "toolcrib/code";
import { simple } from "../call/tools.js";

async function run(code) {
  const shipped = [];
  const tools = [
    simple("get", ({ n }) => ({ n })),
    simple("is_paid", ({ n }) => n === 1),
    simple("fail", () => Promise.reject(new LLMError("No such row."))),
    simple("ship", ({ n }) => shipped.push(n)),
  ];
  return { ...(await codeMode(tools, { maxComputeMs: 60_000 }).call("run_code", { code })), shipped };
}

const AWAIT = /used as a value\. Put 'await'/;
const UNHANDLED = /Nothing awaited the promise that failed/;

test.each([
  ["const text = `Row ${row}`;", AWAIT],
  ["const { n } = row;", AWAIT],
  ["const copy = { ...row };", AWAIT],
  ["for (const key of Object.keys(row));", AWAIT],
  ["try { JSON.stringify([row]); } catch {}", AWAIT],
  ["if (!tools.is_paid({ n: 2 })) return;", AWAIT],
  ["const isPaid = async () => false, n = isPaid() ? 1 : 2;", AWAIT],
  ["if (row === null) return;", AWAIT],
  ["[row].filter(Boolean);", AWAIT],
  ["[1, 2].filter(async (n) => await tools.is_paid({ n }));", /filter\(\) does not wait/],
  ["[1, 2].every((n) => tools.is_paid({ n }));", /every\(\) does not wait/],
  ["[{}].map(async (item) => item.a.b);", /TypeError.*\nNothing awaited/],
  ["class A { static async go() { await null; null.x; } } A.go();", UNHANDLED],
  ["row.then(() => null.x); await row;", UNHANDLED],
  ["Promise.all([tools.fail()]); await tools.get({ n: 2 });", /No such row\.\nNothing awaited/],
  ["new Date().toLocaleDateString('sv-SE', { timeZone: 'Asia/Tokyo' });", /no locales.*toISOString/],
  ["'a10'.localeCompare('a9', undefined, { numeric: true });", /localeCompare\(\) with a locale/],
  ["try { new Intl.NumberFormat(); } catch {}", /Intl is not available/],
])("%s stops the run before it acts, with the line and a remedy", async (slip, remedy) => {
  const { ok, text, shipped } = await run(
    `const row = tools.get({ n: 1 });\n${slip}\nawait tools.ship({ n: 1 });`,
  );
  expect([ok, shipped]).toEqual([false, []]);
  expect(text).toMatch(/^The code failed at line 2: /);
  expect(text).toMatch(remedy);
});

test("a rejection after the code has returned fails the run, which lists its calls", async () => {
  const { ok, text } = await run(
    "[1].forEach(async (n) => { await tools.ship({ n }); await tools.fail(); }); return 0;",
  );
  expect(ok).toBe(false);
  expect(text).toContain("ship succeeded (1), fail failed (1)");
});

test("code that keeps, compares and handles promises on purpose runs as written", async () => {
  const { text, value } = await run(`
    const cache = {};
    function get(n) { if (!cache[n]) cache[n] = tools.get({ n }); return cache[n]; }
    const shapes = { async ["a" + 1]({ n = 2 } = {}) { return [this === shapes, arguments.length, n]; } };
    async function* count() { yield (await get(3)).n; }
    let pool = [get(1), get(1)].concat(get(2));
    pool = pool.filter((call) => call !== /* the same */ cache[2]);
    const [early, late] = [tools.fail(), tools.get({ n: 4 })];
    await late;
    const caught = await early.catch(({ kind }) => kind).finally(() => {});
    const settled = await Promise.allSettled([tools.fail(), (async () => null.x)()]);
    const sum = await [1, 2].reduce(async (total, n) => (await total) + (await get(n)).n, 0);
    const counted = [];
    for await (const n of count()) counted.push(n)
    counted.length != "1" && counted.push(typeof missing === "undefined");
    return [await Promise.all(pool), await shapes.a1(), caught, settled.map(({ status }) => status), sum, counted,
      ["b", "É", "a", "Z"].sort((a, b) => a.localeCompare(b)).join("")];`);
  expect(value ?? text).toEqual([
    [{ n: 1 }, { n: 1 }],
    [true, 0, 2],
    "llm",
    ["rejected", "rejected"],
    3,
    [3],
    "abÉZ",
  ]);
});
