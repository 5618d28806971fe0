import { randomBytes } from "node:crypto";
import Database from "libsql";

const SCHEMA = `
  create table users (id integer primary key, name text not null);
  create table sessions (token text primary key, userId integer not null references users);
  create table orders (
    id text primary key, userId integer not null references users, item text not null,
    status text not null, cents integer not null, supplierCents integer not null
  );
  create table refunds (key text primary key, orderId text not null references orders, cents integer not null, reason text not null);
  create table scans (orderId text not null references orders, place text not null, event text not null);
  create table chats (userId integer primary key references users, messages text not null);
  create table usedApprovals (id text primary key);
  create table secrets (name text primary key, value text not null);

  insert into users values (1, 'Ada'), (2, 'Kim');
  insert into orders values
    ('A-1001', 1, 'Cast-iron teapot', 'delivered', 4800, 2117),
    ('A-1002', 1, 'Sencha, 500 g', 'shipped', 2650, 1093),
    ('B-2001', 2, 'Bamboo whisk', 'delivered', 1900, 641);
  insert into scans values
    ('A-1002', 'Warehouse', 'Packed'), ('A-1002', 'Eastgate depot', 'Sorted'), ('A-1002', 'Your area', 'Out for delivery');
`;

let opened: Database.Database | undefined;

/** The shop's database, which is made and filled on first use. */
export function db(): Database.Database {
  if (opened) return opened;
  const file = new Database(process.env.DESK_DB ?? "desk.db");
  if (!file.prepare("select 1 from sqlite_schema").get()) {
    file.exec(SCHEMA);
    file.prepare("insert into secrets values ('approvals', ?)").run(randomBytes(32).toString("hex"));
  }
  return (opened = file);
}

/** The rows of a query. */
export function rows<Row>(sql: string, ...values: (string | number)[]): Row[] {
  return db().prepare(sql).all(values) as Row[];
}

/** Runs a statement, and tells whether it changed a row. */
export function change(sql: string, ...values: (string | number)[]): boolean {
  return db().prepare(sql).run(values).changes > 0;
}
