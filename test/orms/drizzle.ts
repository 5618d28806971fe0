import { PGlite } from "@electric-sql/pglite";
import { relations } from "drizzle-orm";
import { bigint, integer, jsonb, pgTable, text } from "drizzle-orm/pg-core";
import { drizzle } from "drizzle-orm/pglite";
import { after } from "node:test";
import { tool, toolbox } from "toolcrib";
import { expectResults } from "./expect-results.js";

const users = pgTable("users", {
  id: integer().primaryKey(),
  views: bigint({ mode: "bigint" }),
  hash: text(),
  settings: jsonb(),
});
const posts = pgTable("posts", { title: text(), author: integer() });
const ofUsers = relations(users, ({ many }) => ({ posts: many(posts) }));
const ofPosts = relations(posts, ({ one }) => ({
  user: one(users, { fields: [posts.author], references: [users.id] }),
}));

const database = new PGlite();
after(() => database.close());
await database.exec(`
  CREATE TABLE users (id int PRIMARY KEY, views bigint, hash text, settings jsonb);
  CREATE TABLE posts (title text, author int);
  INSERT INTO users VALUES (1, 9007199254740993, 'SECRET', '{"dark":[1]}');
  INSERT INTO posts VALUES ('Tides', 1);
`);
const db = drizzle(database, { schema: { users, posts, ofUsers, ofPosts } });
type Public = Omit<typeof users.$inferSelect, "hash">;

@toolbox
class Blog {
  /** A query that is not awaited. */ @tool query() {
    return db.select().from(posts);
  }
  /** With a relation. */ @tool related() {
    return db.query.users.findMany({ columns: { id: true }, with: { posts: true } });
  }
  /** Narrowed. */ @tool narrow(): Promise<Public[]> {
    return db.select().from(users);
  }
  /** Spread. */ @tool async spread(): Promise<(Public & { rank: number })[]> {
    return (await db.select().from(users)).map((row) => ({ ...row, rank: 1 }));
  }
  /** In a page. */ @tool async page(): Promise<{ items: Public[] }> {
    return { items: await db.select().from(users) };
  }
}

const ann = { id: 1, views: "9007199254740993", settings: { dark: [1] } };
const tides = { title: "Tides", author: 1 };
expectResults("drizzle", new Blog(), {
  query: [tides],
  related: [{ id: 1, posts: [tides] }],
  narrow: [ann],
  spread: [{ ...ann, rank: 1 }],
  page: { items: [ann] },
});
