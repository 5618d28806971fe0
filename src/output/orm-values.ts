// How ORMs and database drivers keep their data.
import { classChain } from "./class-transformer.js";

type Members = Record<string, unknown>;

/** For each ORM, the member that holds a document's data, and the other members that are its bookkeeping. */
const STORES = [
  {
    store: "_doc",
    internals: [
      "$__",
      "$isNew",
      "$locals",
      "$op",
      "$errors",
      "$__parent",
      "$basePath",
      "__parentArray",
      "__index",
    ],
  },
  {
    store: "dataValues",
    internals: ["_previousDataValues", "uniqno", "_changed", "_options", "isNewRecord"],
  },
] as const;

/** TypeORM keeps a lazy relation `author` in `__author__`, `__has_author__` and `__promise_author__`. */
const LAZY_RELATION = /^__(has_|promise_)?(.+)__$/;

/** Spreading a Mongoose or Sequelize document copies its inner store. This gives the object that the author meant. */
export function withoutStore(value: Members): Members {
  if (value._doc === undefined && value.dataValues === undefined) return value;
  const orm = STORES.find(({ store, internals }) => value[store] && internals[0] in value);
  if (!orm) return value;
  const own = { ...value };
  for (const key of [orm.store, ...orm.internals]) delete own[key];
  return { ...(value[orm.store] as Members), ...own };
}

/** The member that a key of `owner` stands for: a loaded lazy relation, nothing for its bookkeeping, or else itself. */
export function memberBehind(key: string, owner: object): string | undefined {
  const [, bookkeeping, name] = (key[0] === "_" && LAZY_RELATION.exec(key)) || [];
  if (!name || !(name in owner || `__has_${name}__` in owner)) return key;
  return bookkeeping ? undefined : name;
}

/** The value of a member whose type is a promise. A getter is not run, as TypeORM's would start a query. */
export function loadedValue(owner: Members, name: string): unknown {
  return owner[`__${name}__`] ?? Reflect.getOwnPropertyDescriptor(owner, name)?.value;
}

/** The columns of a TypeORM entity that have `select: false`. TypeORM keeps its decorators' arguments in a global. */
export function unselectedColumns(entity: unknown): string[] {
  type Column = { target: object; propertyName: string; options: { select?: boolean } };
  const storage = Reflect.get(globalThis, "typeormMetadataArgsStorage") as { columns: Column[] } | undefined;
  const classes: object[] = classChain(entity);
  return (storage?.columns ?? [])
    .filter(({ target, options }) => options.select === false && classes.includes(target))
    .map(({ propertyName }) => propertyName);
}

/** Whether a value is a 64-bit integer of long.js, BSON or Neo4j, or a BSON decimal. Their JSON is their inner parts. */
export function isBigNumber(value: object): boolean {
  const { __isLong__, __isInteger__, _bsontype } = value as Members;
  return __isLong__ === true || __isInteger__ === true || _bsontype === "Decimal128";
}
