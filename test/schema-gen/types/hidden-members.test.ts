import { beforeAll, describe, expect, test } from "@jest/globals";
import { instanceToPlain } from "class-transformer";
import { Agent, defineTool, formatOutput, toToolBox } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
import { accepts, generated, IMPORTS } from "./generated-tools.js";

const DECLARATIONS = `
import { unexported, Vector as OtherVector } from "./other.js";
import { Exclude, Expose, instanceToPlain, plainToInstance, Transform, Exclude as Skip } from "class-transformer";
import { OmitType, PickType } from "@nestjs/mapped-types";
import { of, type Observable } from "rxjs";
import { ToolResult as Results } from "toolcrib";

const Secret = () => Exclude();
const Column = (_options?: object): PropertyDecorator => () => {};
const ManyToOne = Column;

class Entity { id = 1; protected version = "SECRET"; }
class User extends Entity {
  name = "Ann";
  private token = "SECRET";
  @Exclude() password = "SECRET";
  /** @internal */ shard = "SECRET";
  #pin = 7;
  get pin() { return this.#pin; }
  dump(): object { return Object.fromEntries(Object.entries(this)); }
  greet() { return this.name + this.#pin + this.token.length; }
}
interface Audited { /** @internal */ audit: string }
class Marks implements Audited {
  audit = "SECRET";
  @Skip({ toPlainOnly: true }) a = "SECRET";
  @Exclude({ toClassOnly: true }) b = "shown";
  @Secret() c = "SECRET";
  /** Old. @hidden */ d = "SECRET";
  /** @ignore */ e = "SECRET";
  constructor(private f = "SECRET", public g = "shown") {}
}
class Admin extends User { override password = "SECRET"; override version = "shown"; }
@Exclude() class Profile { @Expose() id = 1; email = "SECRET"; }
class Person { id = 1; @Expose() email = "SECRET"; @Expose() get phone() { return "SECRET"; } }
class PublicUser extends OmitType(User, ["name"]) {}
class UserId extends PickType(User, ["id"]) {}
class Copying { id = 1; private key = "SECRET"; owner = new User(); toJSON(): any { return Object.fromEntries(Object.entries(this)); } }
class Spreading { id = 1; private key = "SECRET"; toJSON() { return { ...this, more: 2 }; } }
class Money { #unit = "EUR"; private cents = 5; toJSON() { return { cents: this.cents, unit: this.#unit, by: new User() }; } }
class Bag<T> { private count = "SECRET"; constructor(readonly items: T[]) {} }
class Token { id = 1; private value = "SECRET"; }
class Failure extends Error { private key = "SECRET"; request = "SECRET"; }
class Order { @ManyToOne() user!: User; @Column({ nullable: true }) note?: string = null as never; @Column({ select: false }) cost!: number; }
function Stamped<B extends new (...args: any[]) => object>(base: B) { return class extends base { private stamp = "SECRET"; }; }
class Mixed extends Stamped(Entity) {}
class Staff extends User { @Exclude() otp = "SECRET"; private level = "SECRET"; }
interface Login { name: string; password: string }
class Post { title = "a"; author = new User(); }
class Lazy { declare author: Promise<User>; constructor() { Object.assign(this, { __author__: new User(), __has_author__: true }); } }
class Card { last = "42"; @Expose({ groups: ["admin"] }) number = "SECRET"; @Expose() get label() { return "*" + this.last; } }
class Paged { data = [new User()]; private client = "SECRET"; async *[Symbol.asyncIterator]() { yield* this.data; } }
class Boxed { private held = 1; get value() { return this.held; } }
class Masked {
  @Transform(({ value }) => "*" + value.slice(-2)) iban = "SECRET-12";
  @Transform(({ value }) => value / 100, { toPlainOnly: true }) cents = 500;
  @Transform(() => "input only", { toClassOnly: true }) @Expose({ name: "holder" }) owner = "Ann";
}
class Plaining extends Masked { toJSON() { return instanceToPlain(this); } }
class Mapped {
  @Expose() @Transform(({ obj }) => obj._id.toString()) id!: string;
  @Expose() @Transform(({ obj }) => obj.author?.name) by?: string;
  @Expose() @Transform(({ obj }) => (obj.isPublic ? obj.mail : "*")) mail = "SECRET";
}
class Virtual { id = 1; get label() { return "computed"; } }
type Frozen<T> = T extends object ? { readonly [K in keyof T]: Frozen<T[K]> } : T;
const stamped = <T extends object>(value: T) => ({ ...value, at: 1 });
const narrow = (): { id: number } | undefined => row();
const counts: Record<string, number> = { open: 2 };
class Vector { x = 1; private z = "SECRET"; }
class Crowd { private key = "SECRET"; *[Symbol.iterator]() { yield new User(); } }
class Vector3 { x = 1; z = 3; }
interface Named { label: string }
class Naming implements Named { other = "SECRET"; get label() { return "computed"; } }
const UNSELECTED = { select: false };
class Stored {
  id = 1;
  @Column(UNSELECTED) a = "a";
  @Column({ hidden: true }) b = "b";
  @Column({ writeOnly: true }) c = "c";
  /** @writeOnly */ d = "d";
}
class PickedStored extends PickType(Stored, ["d"]) {}
interface Row { id: number; hash: string }
interface OpenRow { id: number; hash: string; owner: User; [key: string]: unknown }
interface Tree { owner: User; children: Tree[] }
interface SafeRow extends Omit<Row, "hash"> { label?: string }
interface Nest<T> { value: T; owner: User; next?: Nest<T[]> }
type Safe<T> = Omit<T, "hash">;
type Event = { kind: "in"; data: Safe<Row> } | { kind: "out"; data: Row };
const user = () => new User();
const row = (): Row => ({ id: 1, hash: "SECRET" });
export const classes = { Masked, Profile };
const frozen = Object.freeze({ user: Object.freeze(new User()) as User });
`;

const OTHER = `
export class Vector { private x = "SECRET"; z = 3; }
class Unexported { id = 1; private key = "SECRET"; rotate() {} }
export const unexported = (): unknown => new Unexported();
`;

const ANN = { id: 1, name: "Ann" };
const MASKED = { iban: "*12", cents: 5, holder: "Ann" };

// The rest of a method after its name, and the JSON form of its result.
const CASES: [string, unknown][] = [
  ["(): User { return user(); }", ANN],
  ["(): Marks { return new Marks(); }", { b: "shown", g: "shown" }],
  ["(): Admin { return new Admin(); }", { ...ANN, version: "shown" }],
  ["(): User { return Object.assign(user(), { extra: 1 }); }", ANN],
  ["(): User[] { return [new Staff()]; }", [ANN]],
  ["(): Omit<User, 'name'> { return new Staff(); }", { id: 1 }],
  ["(): Login { return user(); }", { name: "Ann" }],
  ["(): Login { return { name: 'a', password: 'b' }; }", { name: "a", password: "b" }],
  ["(): { title: string } { return new Post(); }", { title: "a" }],
  [
    "(): { data: unknown } { return { data: [{ a: new Staff(), b: new Map([['c', user()]]) }] }; }",
    { data: [{ a: ANN, b: { c: ANN } }] },
  ],
  ["(): Observable<any> { return of(user()); }", [ANN]],
  ["(): Record<string, object> { return JSON.parse('{}').a ?? { a: user() }; }", { a: ANN }],
  ["(): Paged { return new Paged(); }", { data: [ANN] }],
  ["(): { id: number; more: number } { return { ...user(), more: 2 }; }", { id: 1, more: 2 }],
  [
    "(): { rows: { more: number }[] } { return { rows: [user()].map((each) => ({ ...each, more: 2 })) }; }",
    { rows: [{ more: 2 }] },
  ],
  ["(): { id: number } { const wider = { id: 2, by: user() }; return wider; }", { id: 2 }],
  ["(): { id: number } { const safe: Safe<Row> = row(); return safe; }", { id: 1 }],
  [
    "(): { id: number; hash?: string } { return Date.now() < 0 ? (row() as Safe<Row>) : { id: 1, hash: 'a' }; }",
    { id: 1, hash: "a" },
  ],
  ["(): Boxed { return new Boxed(); }", {}],
  ["(): Lazy { return new Lazy(); }", { author: ANN }],
  ["(): unknown { return new Lazy(); }", { author: ANN }],
  ["(): Omit<Lazy, 'author'> { return new Lazy(); }", {}],
  ["(): Card { return new Card(); }", { last: "42", label: "*42" }],
  ["(): Safe<Row> & { hash?: never } { return row() as never; }", { id: 1 }],
  ["(): Profile { return Object.assign(new Profile(), row()); }", { id: 1 }],
  ["(): Promise<readonly User[]> { return Promise.resolve([user()]); }", [ANN]],
  ["(): [Row, User] { return [{ id: 1, hash: 'a' }, user()]; }", [{ id: 1, hash: "a" }, ANN]],
  ["(): Map<string, Set<User>> { return new Map([['a', new Set([user()])]]); }", { a: [ANN] }],
  ["(): Map<User, User> { return new Map([[user(), user()]]); }", [[ANN, ANN]]],
  ["(): Record<string, User | null> { return { a: user(), b: null }; }", { a: ANN, b: null }],
  [
    "(): Tree { return { owner: user(), children: [{ owner: user(), children: [] }] }; }",
    { owner: ANN, children: [{ owner: ANN, children: [] }] },
  ],
  ["(): Bag<Safe<Row>> { return new Bag([row()]); }", { items: [{ id: 1 }] }],
  ["(): Iterable<User> { return [user()].values(); }", [ANN]],
  ["() { return frozen; }", { user: ANN }],
  ["(): Omit<Row, 'hash'> { return Object.assign(row(), { extra: 1 }); }", { id: 1 }],
  ["(): Pick<User, 'id'> { return user(); }", { id: 1 }],
  ["(): Partial<Readonly<Safe<Row>>> { return row(); }", { id: 1 }],
  ["(): Partial<User> { return user(); }", ANN],
  ["(): SafeRow { return row(); }", { id: 1 }],
  ["(): Safe<Row> & { hash: boolean } { return { id: 1, hash: true }; }", { id: 1, hash: true }],
  ["(): Safe<OpenRow> { return { ...row(), owner: user(), extra: 1 }; }", { id: 1, owner: ANN, extra: 1 }],
  ["(): Omit<Record<string, string>, 'key'> { return { a: 'b', key: 'SECRET' }; }", { a: "b" }],
  ["(): { [K in Exclude<keyof Row, 'hash'>]: Row[K] } { return row(); }", { id: 1 }],
  ["(): PublicUser { return user(); }", { id: 1 }],
  ["(): UserId { return user(); }", { id: 1 }],
  ["() { return { ...user(), more: 2 }; }", { ...ANN, more: 2 }],
  ["() { return { ...user(), password: 'masked' }; }", { ...ANN, password: "masked" }],
  ["() { const { name, ...rest } = user(); return rest; }", { id: 1 }],
  ["() { const one: { id: number } = { id: 2 }; return Date.now() < 0 ? one : user(); }", ANN],
  ["(): any { return { list: [user()] }; }", { list: [ANN] }],
  ["() { return new Mixed(); }", { id: 1 }],
  ["() { return Promise.allSettled([user()]); }", [{ status: "fulfilled", value: ANN }]],
  ["(): Omit<User | Row, 'id'>[] { return [user()]; }", [{ name: "Ann" }]],
  ["(): Copying { return new Copying(); }", { id: 1, owner: ANN }],
  ["(): Spreading { return new Spreading(); }", { id: 1, more: 2 }],
  ["(): Money | Row { return new Money(); }", { cents: 5, unit: "EUR", by: ANN }],
  ["(): { a: Omit<Spreading, 'id'> } { return { a: new Spreading() }; }", { a: { more: 2 } }],
  [
    "(): Event[] { return [{ kind: 'in', data: row() }, { kind: 'out', data: { id: 2, hash: 'a' } }]; }",
    [
      { kind: "in", data: { id: 1 } },
      { kind: "out", data: { id: 2, hash: "a" } },
    ],
  ],
  [
    "(): (Token | { id: number; value: string })[] { return [new Token(), { id: 2, value: 'a' }]; }",
    [{ id: 1 }, { id: 2, value: "a" }],
  ],
  [
    "(): (User | User[] | Date | string)[] { return [user(), [user()], new Date(0), 'a']; }",
    [ANN, [ANN], "1970-01-01T00:00:00.000Z", "a"],
  ],
  ["(): Safe<Row> | { error?: string } { return { hash: 'SECRET' } as Row; }", {}],
  [
    "(): { error: Failure } { return { error: new Failure('SECRET') }; }",
    { error: { name: "Error", message: "Tool execution failed" } },
  ],
  [
    "(): { error: Error } { return { error: new Failure('SECRET') }; }",
    { error: { name: "Error", message: "Tool execution failed" } },
  ],
  ["(): Iterable<User> { return new Crowd(); }", [ANN]],
  ["(): Record<string, unknown> { return user() as never; }", ANN],
  ["() { return JSON.parse(JSON.stringify({ by: user() })); }", { by: ANN }],
  ["(): void { return row() as any; }", {}],
  ["(): [string, ...User[]] { return ['a', user()]; }", ["a", ANN]],
  [
    '(): { [k: `x.${string}`]: string; [n: number]: string } { return JSON.parse(\'{"x.a":"a","7":"b","xxa":"SECRET"}\'); }',
    { "x.a": "a", 7: "b" },
  ],
  ["(): Vector3 { return new Vector3(); }", { x: 1, z: 3 }],
  ["(): (Vector | Vector3)[] { return [new Vector(), new Vector3()]; }", [{ x: 1 }, { x: 1, z: 3 }]],
  [
    "(): unknown[] { return [new Vector(), new Vector3(), new OtherVector()] as never; }",
    [{ x: 1 }, { x: 1, z: 3 }, { z: 3 }],
  ],
  ["(): unknown { return unexported(); }", { id: 1 }],
  ["(): Named { return new Naming(); }", { label: "computed" }],
  ["(): User | { error?: string } { return { name: 'Ann' } as User; }", { name: "Ann" }],
  ["(): { data: any } { return { data: { ...user(), more: 2 } }; }", { data: { ...ANN, more: 2 } }],
  ["(): Stored { return new Stored(); }", { id: 1 }],
  ["(): Omit<Stored, 'id'> { return new Stored(); }", {}],
  ["() { return { ...new Stored(), more: 2 }; }", { id: 1, more: 2 }],
  ["(): unknown { return [new Stored()] as never; }", [{ id: 1 }]],
  ["(): Pick<Stored, 'a'> { return new Stored(); }", { a: "a" }],
  [
    "(): Partial<Pick<Stored, 'b' | 'c'>> & { id: number } { return new Stored(); }",
    { id: 1, b: "b", c: "c" },
  ],
  ["(): PickedStored { return new Stored(); }", { d: "d" }],
  ["(): { a: string } { return new Stored(); }", { a: "a" }],
  ["(): Masked { return new Masked(); }", MASKED],
  ["(): unknown { return new Masked(); }", MASKED],
  ["() { return { ...new Masked() }; }", MASKED],
  ["(): Masked { return { iban: 'SECRET-12', cents: 500, owner: 'Ann' }; }", MASKED],
  ["(): Masked { return instanceToPlain(new Masked()) as Masked; }", MASKED],
  ["() { return { a: instanceToPlain(user()), b: { ...new Masked() } }; }", { a: ANN, b: MASKED }],
  ["(): Plaining { return new Plaining(); }", MASKED],
  ["() { return plainToInstance(Mapped, { _id: 5, author: user() }); }", { id: "5", by: "Ann", mail: "*" }],
  ["(): Mapped { return Object.assign(new Mapped(), { _id: 5 }) as Mapped; }", { id: "5", mail: "*" }],
  ["(): Omit<Virtual, 'id'> { return new Virtual(); }", {}],
  ["(): Omit<Virtual, 'id'> { return { label: 'a' }; }", { label: "a" }],
  ["(): Pick<Virtual, 'label'> { return new Virtual(); }", { label: "computed" }],
  [
    "(): Virtual { return Object.assign(new Virtual(), { toJSON: () => ({ id: 1, label: 'a' }) }) as Virtual; }",
    { id: 1, label: "a" },
  ],
  ["() { return { total: 1, ...counts }; }", { total: 1, open: 2 }],
  [
    "() { const inner = { a: 1, ...(counts as object) }; return { ...user(), ...inner }; }",
    { ...ANN, a: 1, open: 2 },
  ],
  ["() { return { ...instanceToPlain(user()), more: 2 }; }", { ...ANN, more: 2 }],
  ["(): Frozen<Map<string, User>> { return new Map([['a', user()]]); }", { a: ANN }],
  ["() { return narrow() ?? {}; }", { id: 1 }],
  ["() { const row = narrow() || {}; return { row }; }", { row: { id: 1 } }],
  ["() { const all = {}; Object.assign(all, counts); return Date.now() < 0 ? narrow() : all; }", { open: 2 }],
  ["(): { id: number } | Record<string, never> { return narrow() ?? {}; }", { id: 1 }],
  ["(): ReturnType<typeof stamped<User>> | { at: number } { return stamped(user()); }", { ...ANN, at: 1 }],
  ["(): Order { return new Order(); }", { note: null }],
  ["(): ToolResult<User> { return Results.success('a', user()); }", ANN],
  ["(): Observable<User> { return of(user()); }", [ANN]],
  [
    "(): ReadableStream<User> { return new ReadableStream({ start(c) { c.enqueue(user()); c.close(); } }); }",
    [ANN],
  ],
];

const OTHERS = `
  /** A tool. */ @tool async *stream(): AsyncGenerator<User> { yield user(); return row() as Safe<Row>; }
  /** A tool. */ @tool text(): ReadableStream<string> { return new ReadableStream(); }
  /** A tool. */ @tool page(): Promise<Response> { throw new Error(); }
  /** A tool. */ @tool person(): Pick<Person, "id"> { return new Person(); }
  /** A tool. */ @tool card(): Card { return new Card(); }
  /** A tool. */ @tool masked(): Masked { return new Masked(); }
  /** A tool. */ @tool nest(): Nest<1> { return { value: 1, owner: user() }; }
  /** A tool. */ @tool cycle(): Tree { const tree: Tree = { owner: user(), children: [] }; tree.children.push(tree); return tree; }
`;

describe("a result", () => {
  let box, warnings, made;
  beforeAll(async () => {
    const methods = CASES.map(([method], i) => `/** A tool. */ @tool t${i}${method}`);
    const main = `${IMPORTS}\n${DECLARATIONS}\n@toolbox export class Box {\n${methods.join("\n")}${OTHERS}}`;
    made = await generated({ "main.ts": main, "other.ts": OTHER }, { experimentalDecorators: true });
    box = toToolBox(new made.exports.Box());
    warnings = made.warnings;
  });
  const outputOf = (name: string) => box.definitions().find((each) => each.name === name).output;

  test.each(CASES)("of %s has only what its type shows, and fits its output schema", async (method, json) => {
    const name = `t${CASES.findIndex(([each]) => each === method)}`;
    const result = await box.call(name, {}, { onError() {} });
    expect(result.json).toEqual(json);
    expect(result.text).not.toContain("SECRET");
    expect(JSON.stringify(result)).not.toContain("SECRET");
    expect(formatOutput(result, { maxChars: Infinity })).not.toContain("SECRET");
    expect(accepts(outputOf(name) ?? {}, json)).toBe(true);
  });

  test.each(CASES)("of %s is the same when a serializer or middleware rebuilds it", async (method, json) => {
    const name = `t${CASES.findIndex(([each]) => each === method)}`;
    const wrap = async (_, next) =>
      ((result) => ({ ...result, value: { data: result.value } }))(await next());
    for (const policy of [{ middleware: [wrap] }, { serialize: (value) => ({ data: value }) }])
      expect((await box.call(name, {}, { ...policy, onError() {} })).json).toEqual({ data: json });
    expect((await box.call(name, {}, { serialize: instanceToPlain, onError() {} })).text).not.toContain(
      "SECRET",
    );
  });

  test("gives a serializer no hidden member, by name or through a method", async () => {
    const shout = (data) =>
      Object.fromEntries(Object.entries(data).map(([key, value]) => [key.toUpperCase(), value]));
    const serialize = (user) => ({
      id: user.id,
      renamed: user.password,
      all: user.dump(),
      loud: shout(user.dump()),
    });
    expect((await box.call("t0", {}, { serialize })).json).toEqual({
      id: 1,
      all: ANN,
      loud: { ID: 1, NAME: "Ann" },
    });
  });

  test("runs a transform once, whatever the serializer does", async () => {
    for (const serialize of [instanceToPlain, (value) => value])
      expect((await box.call("masked", {}, { serialize })).json).toEqual(MASKED);
    expect((await box.call("masked", {}, { serialize: (value) => ({ ...value }) })).json).toMatchObject({
      iban: "*12",
      cents: 5,
    });
  });

  test("follows class-transformer's metadata in a tool without a type", async () => {
    const execute = () => [new made.exports.classes.Masked(), new made.exports.classes.Profile()];
    const untyped = defineTool({ name: "t", description: "", parameters: { type: "object" }, execute });
    expect((await untyped.call({})).json).toEqual([MASKED, { id: 1 }]);
  });

  test("shows no hidden member in the JSON of a run", async () => {
    const model = scriptedModel([{ calls: [{ name: "t0", args: {} }] }, { text: "Done." }]);
    const events = [];
    const run = await new Agent({ model, tools: box, onEvent: (event) => events.push(event) }).run("Go.");
    expect(JSON.stringify([run, events])).toMatch(/^(?!.*SECRET).*Ann/);
  });

  test("has an output schema without the hidden members", () => {
    expect(Object.keys(outputOf("t0").properties)).toEqual(["id", "name"]);
  });

  test("keeps the method's own value whole", async () => {
    const { value } = await box.call("t0", {});
    expect({ ...value }).toMatchObject({ token: "SECRET", password: "SECRET", version: "SECRET" });
  });

  test("reaches serialize as an instance whose methods and getters work", async () => {
    const serialize = (user) => [user.constructor.name, user.greet(), user.pin, { ...user }];
    expect((await box.call("t0", {}, { serialize })).json).toEqual(["User", "Ann76", 7, ANN]);
  });

  test("gives class-transformer nothing that Pick leaves out, even if it is exposed", async () => {
    expect((await box.call("person", {}, { serialize: instanceToPlain })).json).toEqual({ id: 1 });
    expect((await box.call("t0", {}, { serialize: instanceToPlain })).json).toEqual(ANN);
  });

  test("shows a member for a group once serialize selects that group", async () => {
    const serialize = (value) => instanceToPlain(value, { groups: ["admin"] });
    expect((await box.call("card", {}, { serialize })).json).toEqual({
      last: "42",
      number: "SECRET",
      label: "*42",
    });
  });

  test("whose expression has more than its type gets a warning that names what stays behind", () => {
    const names = warnings.flatMap((each) => /does not list (.*), which the model/.exec(each)?.[1] ?? []);
    expect(names).toEqual([
      "`extra`",
      "`id`",
      "`author`",
      "`name`",
      "`rows.id`, `rows.name`",
      "`by`",
      "`extra`",
      "`other`",
      "`id`",
    ]);
  });

  test("whose data is all private gets one warning that it is empty", () => {
    expect(warnings.filter((each) => each.includes("`Boxed`"))).toEqual([expect.stringMatching(/toJSON/)]);
  });

  test("that is a generator is described as its items and its return value", async () => {
    const { json } = await box.call("stream", {});
    expect(json).toEqual([ANN, { id: 1 }]);
    expect(accepts(outputOf("stream"), json)).toBe(true);
    expect(accepts(outputOf("stream"), ANN)).toBe(false);
  });

  test("that becomes text or media has no output schema", () => {
    expect([outputOf("text"), outputOf("page")]).toEqual([undefined, undefined]);
  });

  test("that is circular has a marker for the back reference", async () => {
    expect((await box.call("cycle", {})).json).toEqual({ owner: ANN, children: ["[circular]"] });
  });

  test("whose type expands without end gets a warning, and the levels that were followed are written", async () => {
    expect(warnings.filter((each) => !/does not list|`Boxed`/.test(each))).toEqual([
      expect.stringMatching(/more than \d+ levels deep are not sent/),
    ]);
    expect((await box.call("nest", {})).json).toEqual({ value: 1, owner: ANN });
  });
});
