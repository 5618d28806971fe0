// A backend of 1,000 files in 100 features. One file of each feature is a toolbox with four tools.

function feature(n) {
  const previous = n > 0 ? `f${n - 1}` : undefined;
  return {
    types: `export type Status${n} = "draft" | "open" | "paid" | "closed";
export interface Line${n} {
  sku: string;
  /** @minimum 1 */
  quantity: number;
  cents: number;
}
export interface Draft${n} {
  /** What it is called. */
  title${n}: string;
  owner: { name: string; email?: string };
  lines: Line${n}[];
}
export interface Item${n} extends Draft${n} {
  id: string;
  status: Status${n};
  createdAt: Date;
}
export interface Query${n} {
  text${n}?: string;
  status?: Status${n};
  /** @maximum 100 */
  limit?: number;
}`,
    store: `import type { Draft${n}, Item${n}, Query${n} } from "./f${n}-types.js";
export class Store${n} {
  readonly #items = new Map<string, Item${n}>();
  async find({ text${n}: text = "", status, limit = 20 }: Query${n}): Promise<Item${n}[]> {
    const matches = [...this.#items.values()].filter((item) => item.title${n}.includes(text) && (!status || item.status === status));
    return matches.sort((a, b) => b.createdAt.getTime() - a.createdAt.getTime()).slice(0, limit);
  }
  async get(id: string): Promise<Item${n}> {
    const item = this.#items.get(id);
    if (!item) throw new Error(\`No item \${id}\`);
    return item;
  }
  async save(draft: Draft${n} & Partial<Item${n}>): Promise<Item${n}> {
    const item: Item${n} = { id: String(this.#items.size), status: "draft", createdAt: new Date(), ...draft };
    this.#items.set(item.id, item);
    return item;
  }
}`,
    money: `export function total${n}(lines: readonly { quantity: number; cents: number }[]): number {
  return lines.map(({ quantity, cents }) => quantity * cents).reduce((sum, cents) => sum + cents, 0);
}
export function split${n}(cents: number, weights: readonly number[]): number[] {
  const whole = weights.reduce((sum, weight) => sum + weight, 0);
  const shares = weights.map((weight) => Math.floor((cents * weight) / whole));
  const left = cents - shares.reduce((sum, share) => sum + share, 0);
  return shares.map((share, index) => share + (index < left ? 1 : 0));
}`,
    service: `import { tool, toolbox } from "toolcrib";
import { total${n} } from "./f${n}-money.js";
import { Store${n} } from "./f${n}-store.js";
import type { Draft${n}, Item${n}, Query${n}, Status${n} } from "./f${n}-types.js";

@toolbox({ prefix: "f${n}_" })
export class Service${n} {
  constructor(private readonly store = new Store${n}()) {}
  /** Search the items. */
  @tool search(query: Query${n}): Promise<Item${n}[]> {
    return this.store.find(query);
  }
  /** Add an item. */
  @tool create(draft: Draft${n}): Promise<Item${n}> {
    return this.store.save(draft);
  }
  /** Change an item's status. */
  @tool async move(id${n}: string, status: Status${n}): Promise<Item${n}> {
    return this.store.save({ ...(await this.store.get(id${n})), status });
  }
  /** What an item costs. */
  @tool async price(id${n}: string): Promise<{ cents: number }> {
    return { cents: total${n}((await this.store.get(id${n})).lines) };
  }
}`,
    report: `import { total${n} } from "./f${n}-money.js";
import type { Item${n}, Status${n} } from "./f${n}-types.js";
export function byStatus${n}(items: readonly Item${n}[]) {
  const groups: Partial<Record<Status${n}, Item${n}[]>> = {};
  for (const item of items) (groups[item.status] ??= []).push(item);
  return Object.entries(groups)
    .map(([status, members]) => ({ status, count: members.length, cents: total${n}(members.flatMap(({ lines }) => lines)) }))
    .sort((a, b) => b.cents - a.cents);
}
export function owners${n}(items: readonly Item${n}[]) {
  const names = [...new Set(items.map(({ owner }) => owner.name))];
  return Object.fromEntries(names.map((name) => [name, byStatus${n}(items.filter(({ owner }) => owner.name === name))] as const));
}`,
    csv: `import type { Item${n} } from "./f${n}-types.js";
const COLUMNS = ["id", "status", "title${n}"] as const satisfies readonly (keyof Item${n})[];
const quote = (value: string) => (/[",]/.test(value) ? \`"\${value.replaceAll('"', '""')}"\` : value);
export function toCsv${n}(items: readonly Item${n}[]): string {
  return [COLUMNS, ...items.map((item) => COLUMNS.map((column) => item[column]))].map((row) => row.map(quote).join()).join("\\n");
}
export function fromCsv${n}(text: string) {
  const [header = [], ...rows] = text.split("\\n").map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index] ?? ""])));
}`,
    events: `import type { Item${n}, Status${n} } from "./f${n}-types.js";
interface Events {
  created: { item: Item${n} };
  moved: { id: string; from: Status${n}; to: Status${n} };
}
const listeners: { [Name in keyof Events]: Set<(event: Events[Name]) => unknown> } = { created: new Set(), moved: new Set() };
export function on${n}<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => unknown) {
  listeners[name].add(listener);
  return () => listeners[name].delete(listener);
}
export async function emit${n}<Name extends keyof Events>(name: Name, event: Events[Name]) {
  const results = await Promise.allSettled([...listeners[name]].map(async (listener) => listener(event)));
  return results.flatMap((result) => (result.status === "rejected" ? [String(result.reason)] : []));
}`,
    jobs: `import { emit${n} } from "./f${n}-events.js";
import type { Store${n} } from "./f${n}-store.js";
export async function closeOld${n}(store: Store${n}, before: Date) {
  const old = (await store.find({ status: "paid" })).filter(({ createdAt }) => createdAt < before);
  const errors = await Promise.all(
    old.map(async (item) => {
      const { id, status } = await store.save({ ...item, status: "closed" });
      return emit${n}("moved", { id, from: item.status, to: status });
    }),
  );
  return { closed: old.length, errors: errors.flat() };
}`,
    routes: `import { toCsv${n} } from "./f${n}-csv.js";
import { closeOld${n} } from "./f${n}-jobs.js";
import { byStatus${n}, owners${n} } from "./f${n}-report.js";
import { Store${n} } from "./f${n}-store.js";
${previous ? `import { split${n - 1} } from "./${previous}-money.js";\nexport const share = split${n - 1};` : ""}
const store = new Store${n}();
export const routes${n} = new Map<string, (request: Request) => Promise<Response>>([
  ["/report", async () => Response.json(byStatus${n}(await store.find({})))],
  ["/owners", async () => Response.json(owners${n}(await store.find({ status: "open" })))],
  ["/csv", async () => new Response(toCsv${n}(await store.find({})), { headers: { "content-type": "text/csv" } })],
  ["/close", async ({ url }) => Response.json(await closeOld${n}(store, new Date(new URL(url).searchParams.get("before") ?? 0)))],
]);`,
    index: `export { routes${n} } from "./f${n}-routes.js";
export { Service${n} } from "./f${n}-service.js";`,
  };
}

/** The files of plain logic, which can be made longer. */
const LOGIC = ["money", "report", "csv", "events", "jobs", "routes"];

function lengthened(text, times) {
  const body = text.replace(/^import .*\n/gm, "");
  const copies = Array.from({ length: times - 1 }, (_, n) => `export namespace copy${n} {\n${body}\n}`);
  return [text, ...copies, ""].join("\n");
}

/**
 * The files by name. `main.ts` loads every feature, and prints the number of tools. With the default `length` a file
 * has 2.8 kB on average, as in the server of docmost; with 1 it has 0.6 kB.
 */
export function largeProject({ features = 100, length = 7 } = {}) {
  const numbers = Array.from({ length: features }, (_, n) => n);
  const files = numbers.flatMap((n) =>
    Object.entries(feature(n)).map(([name, text]) => [
      `f${n}-${name}.ts`,
      lengthened(text, LOGIC.includes(name) ? length : 1),
    ]),
  );
  const main = `import { ToolBoxSet } from "toolcrib";
${numbers.map((n) => `import { Service${n} } from "./f${n}-index.js";`).join("\n")}
console.log(new ToolBoxSet([${numbers.map((n) => `new Service${n}()`).join(", ")}]).size);\n`;
  return { ...Object.fromEntries(files), "main.ts": main };
}
