import { beforeAll, expect, test } from "@jest/globals";
import { toToolBox, type ToolBox } from "toolcrib";
import { generated, IMPORTS } from "./generated-tools.js";

const SOURCE = `${IMPORTS}
function Crud<Id>() {
  abstract class Base { /** A tool. */ @tool factory(id: Id) { return id; } }
  return Base;
}
abstract class Store<Id> { /** A tool. */ @tool mixed(id: Id) { return id; } }
abstract class Shelf<Id> { /** A tool. */ @tool deep(id: Id) { return id; } }
abstract class IntShelf extends Shelf<Int> {}
function Timed<T extends abstract new (...args: any[]) => object>(Base: T) {
  abstract class Timed extends Base { at = 0; }
  return Timed;
}
@toolbox class Made extends Crud<Int>() {}
@toolbox class Mixed extends Timed(Store<Int>) {}
@toolbox class Deep extends Timed(IntShelf) {}

type Handler<T> = (id: T) => T;
/** A tool. */ const annotated: Handler<Int> = (id) => id;
/** A tool. */ const satisfying = ((id) => id) satisfies Handler<Int>;
/** A tool. */ function same<T>(id: T) { return id; }
const instantiated = same<Int>;
function make<T>() { return /** A tool. */ (id: T) => id; }
const returned = make<Int>();

export const tools = [
  new Made(), new Mixed(), new Deep(),
  functionTool(annotated), functionTool(satisfying), functionTool(instantiated), functionTool(returned),
];`;

let box: ToolBox;
beforeAll(async () => {
  box = toToolBox((await generated({ "main.ts": SOURCE })).exports.tools);
});

test.each(["factory", "mixed", "deep", "annotated", "satisfying", "instantiated", "returned"])(
  "a type argument keeps its tags: %s",
  async (name) => {
    expect(await box.call(name, { id: 1 })).toMatchObject({ ok: true, value: 1 });
    expect(await box.call(name, { id: 1.5 })).toMatchObject({ error: { kind: "invalid-arguments" } });
  },
);
