import { PGlite } from "@electric-sql/pglite";
import { after } from "node:test";
import { PrismaPGlite } from "pglite-prisma-adapter";
import { tool, toolbox } from "toolcrib";
import { PrismaClient, type Customer } from "./build/prisma/client.js";
import { expectResults } from "./expect-results.js";

const database = new PGlite();
after(() => database.close());
await database.exec(`
  CREATE TABLE "Customer" (id bigint PRIMARY KEY, name text, hash text, credit numeric, settings jsonb, "createdAt" timestamp);
  CREATE TABLE "Invoice" (id int PRIMARY KEY, total numeric, "customerId" bigint);
  INSERT INTO "Customer" VALUES (9007199254740993, 'Ann', 'SECRET', 12.5, '{"theme":{"dark":[1]}}', '2030-01-31');
  INSERT INTO "Invoice" VALUES (1, 0.1, 9007199254740993);
`);
const prisma = new PrismaClient({ adapter: new PrismaPGlite(database) });
type Public = Omit<Customer, "hash">;

@toolbox
class Billing {
  /** Selected. */ @tool selected() {
    return prisma.customer.findFirstOrThrow({ omit: { hash: true }, include: { invoices: true } });
  }
  /** Narrowed. */ @tool narrow(): Promise<Public | null> {
    return prisma.customer.findFirst();
  }
  /** Spread. */ @tool async spread(): Promise<Public & { rank: number }> {
    return { ...(await prisma.customer.findFirstOrThrow()), rank: 1 };
  }
  /** In a page. */ @tool async page(): Promise<{ items: Public[]; total: number }> {
    return { items: await prisma.customer.findMany(), total: await prisma.customer.count() };
  }
}

const id = "9007199254740993";
const ann = {
  id,
  name: "Ann",
  credit: "12.5",
  settings: { theme: { dark: [1] } },
  createdAt: "2030-01-31T00:00:00.000Z",
};
expectResults("Prisma", new Billing(), {
  selected: { ...ann, invoices: [{ id: 1, total: "0.1", customerId: id }] },
  narrow: ann,
  spread: { ...ann, rank: 1 },
  page: { items: [ann], total: 1 },
});
