import { describe, expect, test } from "@jest/globals";
import { toToolBox } from "toolcrib";
import { load } from "../decorators/compile.js";
import { scratchProject } from "../schema-gen/scratch-project.js";

test("the build refuses a URI that does not fit its method, at its line", async () => {
  const cases = [
    ['@resource("s://a/{idd}") a(id: string) {}', "`idd`, which is no parameter that a client sends.*: id"],
    ['@resource("s://b") b(id: string) {}', "no variable for the parameter `id`"],
    ['@resource("s://c/{user}") c(user: Injected<string>) {}', "`user`, which is no parameter"],
    ['@resource("s://d/{ids}") d(ids: string[]) {}', "a list or an object"],
    ['@resource("e/{id}") e(id: string) {}', "has no scheme"],
    ['@resource("s://f/{id") f(id: string) {}', "only {name}"],
    ['@resource("s://g/{a}{b}") g(a: string, b: string) {}', "nothing between them"],
    ['@resource("s://h/{id}/{id}") h(id: string) {}', "`id` twice"],
    ["@resource(OK) i(query: { id: string }) {} @resource(OK) j(id: string) {}", "is also that of `i`"],
    ['@resource("s://k") @resource("s://l") k() {}', "has @resource twice"],
    ["@prompt static m() {}", "@prompt is on `m`, which is static"],
  ];
  const project = scratchProject({
    "a.ts": `import { prompt, resource, toolbox, type Injected } from "toolcrib"; const OK = "s://ok/{id}"; @toolbox export class A {
      ${cases.map(([member]) => member).join("\n")}
    }
    export class B { @prompt n() {} }`,
  });
  expect(await project.errors()).toEqual([
    ...cases.map(([, message], index) =>
      expect.stringMatching(new RegExp(`^a.ts:${index + 2} .*${message}`)),
    ),
    expect.stringContaining("has the @prompt method `n`, but has no @toolbox"),
  ]);
});

describe.each(["standard", "experimental"])("with %s decorators", (dialect) => {
  const make = (members) =>
    toToolBox(
      load(dialect, `@toolbox(schemasFor("order(id)")) class A { ${members} } export const a = new A();`).a,
    );

  test("a method is a tool, a resource and a prompt, each with its own options", async () => {
    const box = make(
      '@tool({ needsApproval: true }) @resource("s://{id}") @prompt({ name: "ask" }) order(id) { return id; }',
    );
    expect((await box.call("order", { id: 1 })).error.kind).toBe("denied");
    expect((await box.sideBox("resource").call("order", { id: 1 })).text).toBe("1");
    expect((await box.sideBox("prompt").call("ask", { id: 2 })).text).toBe("2");
  });

  test.each([
    ['@resource("s://" + "{other}") order(id) {}', "`other`, which is no parameter"],
    ["@resource order(id) {}", "@resource needs a URI"],
    ['@resource("s://{id}", { mimetype: "a/b" }) order(id) {}', "Did you mean `mimeType`?"],
    ["@prompt({ complete: { idd: () => [] } }) order(id) {}", "there is no option `idd`"],
    ["@prompt order(id) {} @prompt added() {}", "they lack the prompt `added`"],
  ])("%s is refused at registration", (members, message) => {
    expect(() => make(members)).toThrow(message);
  });
});
