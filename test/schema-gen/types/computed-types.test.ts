import { describe } from "@jest/globals";
import { testTypes } from "./generated-tools.js";

const DECLARATIONS = `
import { z } from "zod";
import type { Price } from "@app/money";
import type { Item as Stocked } from "./stock.js";
import type { Options } from "library";
interface Item { title: string }
interface User { id: number; name: string; role?: "admin" | "guest" }
interface Folder { name: string; owner: User; folders: Folder[] }
const SIZES = ["small", "medium", "large"] as const;
const CODES = { Ok: 200, Gone: 410 } as const;
function load(id: number, options: { deep: boolean }) { return { id, tags: ["a"] }; }
type DeepPartial<T> = T extends (infer U)[] ? DeepPartial<U>[] : T extends object ? { [K in keyof T]?: DeepPartial<T[K]> } : T;
type Without<T, U> = { [K in Exclude<keyof T, keyof U>]?: never };
type XOR<T, U> = T extends object ? (U extends object ? (Without<T, U> & U) | (Without<U, T> & T) : U) : T;
type Page<T> = { items: T[]; next?: Page<T> };
type Event = { kind: "open"; at: number } | { kind: "close" };
const Order = z.object({ id: z.string().brand<"Id">(), state: z.enum(["new", "done"]), note: z.string().nullish() });
const Category = z.object({ name: z.string(), get children() { return z.array(Category); } });
`;

const FILES = {
  "app/money.ts": "export interface Price { /** @minimum 0 */ cents: number }",
  "stock.ts": "export interface Item { count: number }",
  "node_modules/library/package.json": '{ "name": "library", "types": "index.d.ts" }',
  "node_modules/library/index.d.ts": `export interface Options {
    /** @default process.cwd() */ cwd?: string;
    /** @default auto */ mode?: string;
    /** @format whatever @minimum 1 */ label?: string;
  }`,
};

describe("a computed type has the schema of its result", () => {
  testTypes(
    DECLARATIONS,
    {
      "Partial<User>": { pass: [{}, { id: 1 }], fail: [{ id: "1" }, { other: 1 }] },
      "Required<User>": { pass: [{ id: 1, name: "a", role: "guest" }], fail: [{ id: 1, name: "a" }] },
      'Pick<User, "id">': { pass: [{ id: 1 }], fail: [{}, { id: 1, name: "a" }] },
      'Omit<User, "id">': { pass: [{ name: "a" }], fail: [{ id: 1, name: "a" }] },
      'Extract<Event, { kind: "open" }>': { pass: [{ kind: "open", at: 1 }], fail: [{ kind: "close" }] },
      'Event["kind"]': { pass: ["open", "close"], fail: ["at"] },
      "keyof User": { pass: ["id"], fail: ["age"], schema: { type: "string", enum: ["id", "name", "role"] } },
      "(typeof SIZES)[number]": {
        pass: ["small"],
        fail: ["huge"],
        schema: { type: "string", enum: ["small", "medium", "large"] },
      },
      "(typeof CODES)[keyof typeof CODES]": { pass: [200, 410], fail: [404, "Ok"] },
      "ReturnType<typeof load>": { pass: [{ id: 1, tags: [] }], fail: [{ id: 1 }, { id: 1, tags: [1] }] },
      "Parameters<typeof load>[1]": { pass: [{ deep: true }], fail: [1, {}] },
      "{ [K in keyof User as `has_${K}`]: boolean }": {
        pass: [{ has_id: true, has_name: false }],
        fail: [{ id: true }],
      },
      "DeepPartial<Folder>": {
        pass: [{ folders: [{ folders: [{ owner: { id: 1 } }] }] }],
        fail: [{ folders: [{ folders: [{ owner: { id: "1" } }] }] }],
      },
      "XOR<{ id: number }, { email: string }>": {
        pass: [{ id: 1 }, { email: "a" }],
        fail: [{}, { id: 1, email: "a" }],
      },
      "[Page<string>, Page<number>]": {
        pass: [
          [
            { items: [], next: { items: ["a"] } },
            { items: [], next: { items: [1] } },
          ],
        ],
        fail: [[{ items: [] }, { items: [], next: { items: ["a"] } }]],
      },
      "z.infer<typeof Order>": {
        pass: [
          { id: "a", state: "new" },
          { id: "a", state: "done", note: null },
        ],
        fail: [{ id: "a", state: "old" }, { state: "new" }],
      },
      "z.infer<typeof Category>": {
        pass: [{ name: "a", children: [{ name: "b", children: [] }] }],
        fail: [{ name: "a", children: [{ name: "b" }] }],
      },
      "[Item, Stocked]": { pass: [[{ title: "a" }, { count: 1 }]], fail: [[{ title: "a" }, { title: "a" }]] },
      Price: { pass: [{ cents: 0 }], fail: [{ cents: -1 }] },
      // Nothing in a dependency's prose is filled in, or stops the build.
      Options: { pass: [{}, { label: "" }], fail: [{ cwd: 1 }] },
    },
    FILES,
    { paths: { "@app/*": ["./app/*.ts"] } },
  );
});
