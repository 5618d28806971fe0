// The tools that every contender gets, once as TypeScript and once as zod, and the calls made to them.
export const TOOLS_PER_FILE = 10;

const forecast = {
  name: "forecast",
  description: "Get the forecast for a city.",
  type: ({ int }) => `{ city: string; ${int("days", 1, 14)}; unit?: "celsius" | "fahrenheit" }`,
  zod: `z.strictObject({ city: z.string(), days: z.int().min(1).max(14), unit: z.enum(["celsius", "fahrenheit"]).optional() })`,
  result: "{ city: args.city, high: 12 }",
};

const order = {
  name: "order",
  description: "Place an order.",
  type: ({ int }) => `{
    customer: { name: string; phone?: string; address: { street: string; city: string; postcode: string } };
    items: { sku: string; title: string; ${int("quantity", 1, 99)}; price: number; tags: string[]; gift?: boolean }[];
    shipping: "standard" | "express";
  }`,
  zod: `z.strictObject({
    customer: z.strictObject({ name: z.string(), phone: z.string().optional(), address: z.strictObject({ street: z.string(), city: z.string(), postcode: z.string() }) }),
    items: z.array(z.strictObject({ sku: z.string(), title: z.string(), quantity: z.int().min(1).max(99), price: z.number(), tags: z.array(z.string()), gift: z.boolean().optional() })),
    shipping: z.enum(["standard", "express"]),
  })`,
  result: "{ id: 7, lines: args.items.length }",
};

/** No two have the same schema, so nobody gains from sharing work between tools. */
const lookup = (n) => ({
  name: `lookup${n}`,
  description: `Find records of kind ${n}.`,
  type: ({ int }) =>
    `{ query: string; ${int("limit", 1, 50)}; sort?: "new" | "old"; filter${n}?: { owner: string; labels: string[] } }`,
  zod: `z.strictObject({ query: z.string(), limit: z.int().min(1).max(50), sort: z.enum(["new", "old"]).optional(), filter${n}: z.strictObject({ owner: z.string(), labels: z.array(z.string()) }).optional() })`,
  result: "{ query: args.query, found: 0 }",
});

/** `count` tools, in the groups that share a file. */
export function toolFiles(count) {
  const tools = Array.from({ length: count }, (_, n) => [forecast, order][n] ?? lookup(n));
  const files = Math.ceil(count / TOOLS_PER_FILE);
  return Array.from({ length: files }, (_, n) => tools.slice(n * TOOLS_PER_FILE, (n + 1) * TOOLS_PER_FILE));
}

const items = Array.from({ length: 17 }, (_, n) => ({
  sku: `SKU-${1000 + n}`,
  title: `Wool blanket no. ${n}`,
  quantity: n + 1,
  price: 19.5 + n,
  tags: ["home", "winter"],
  gift: n % 2 === 0,
}));
const customer = {
  name: "A. Customer",
  address: { street: "1 Harbour Street", city: "Oslo", postcode: "0150" },
};

/** `expect` must match the text that a contender gives, so that none is timed doing something else. */
export const CALLS = {
  small: {
    name: "forecast",
    text: '{"city": "Trondheim", "days": 3, "unit": "celsius"}',
    expect: /"high": ?12/,
  },
  nested: {
    name: "order",
    text: JSON.stringify({ customer, items, shipping: "express" }),
    expect: /"lines": ?17/,
  },
  refused: {
    name: "forecast",
    text: '{"city": "Trondheim", "days": 40, "unit": "kelvin"}',
    expect: /days[^]*unit|unit[^]*days/,
  },
};
