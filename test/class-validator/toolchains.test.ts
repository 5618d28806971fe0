import { beforeAll, describe, expect, test } from "@jest/globals";
import { transformSync } from "@swc/core";
import { execFileSync } from "node:child_process";
import { dtoProject, loaded } from "./dto-project.js";

const FILES = {
  "src/dto/order.ts": `import { IsIBAN, ValidateNested } from "class-validator";
    import { Type } from "class-transformer";
    export class Payee { @IsIBAN() iban: string }
    export class Order { @ValidateNested() @Type(() => Payee) payee: Payee; @Type(() => Date) at?: Date }`,
  "src/main.ts": `import { defineTool, functionTool, schemaOf, tool, toolbox, ToolBoxSet, type Injected } from "toolcrib";
    import { IsUppercase } from "class-validator";
    import type { Order } from "./dto/order.js";

    class Code { @IsUppercase() code: string }

    @toolbox
    class Shop {
      /** Order. */ @tool order(user: Injected<string>, order: Order) { return [user, order.payee.constructor.name]; }
      /** Code. */ @tool code(code: Code) { return code instanceof Code; }
    }
    function local() {
      class Code { @IsUppercase() text: string }
      /** Local. */
      const inner = functionTool((code: Code) => code instanceof Code);
      return inner;
    }
    const typed = defineTool({ name: "typed", description: "Typed.", parameters: schemaOf<Code>(), execute: (code) => code instanceof Code });

    async function main() {
      const tools = new ToolBoxSet([new Shop(), local(), typed]);
      const calls: [string, object][] = [
        ["order", { payee: { iban: "DE89370400440532013000" } }], ["order", { payee: { iban: "x" } }],
        ["code", { code: "A" }], ["inner", { text: "A" }], ["inner", { text: "a" }], ["typed", { code: "A" }], ["typed", { code: "a" }],
      ];
      const texts: unknown[] = [];
      for (const [name, args] of calls) texts.push((await tools.call(name, args, { data: { user: "ann" } })).text.split("\\n").at(-1));
      texts.push((await schemaOf<Code>()["~standard"].validate({ code: "a" })).issues?.length);
      console.log(JSON.stringify(texts));
    }
    void main();`,
};
const EXPECTED = [
  '["ann","Payee"]',
  "- payee.iban: iban must be an IBAN",
  "true",
  "true",
  "- text: text must be uppercase",
  "true",
  "- code: code must be uppercase",
  1,
];

describe("DTOs in another file, in the tool's own file and in a function", () => {
  let project: ReturnType<typeof dtoProject>;
  const run = (file: string) =>
    JSON.parse(execFileSync(process.execPath, [project.path(file)], { encoding: "utf8" }));
  beforeAll(async () => {
    project = dtoProject(FILES, { rootDir: "src" });
    expect((await project.generate()).warnings).toEqual([]);
  });

  test("need no change on a second run", async () => {
    expect(await project.generate()).toMatchObject({ written: [], linked: [] });
  });

  test("work under tsx", () => {
    expect(project.run("src/main.ts")).toEqual(EXPECTED);
  });

  test.each(["true", "false"])("work under tsc with emitDecoratorMetadata %s", (flag) => {
    expect(project.compile("--outDir", flag, "--emitDecoratorMetadata", flag)).toBe("");
    expect(run(`${flag}/main.js`)).toEqual(EXPECTED);
  });

  test("work under swc, as CommonJS", () => {
    const jsc = {
      target: "es2022",
      parser: { syntax: "typescript", decorators: true },
      transform: { legacyDecorator: true, decoratorMetadata: true },
    } as const;
    project.write("swc/package.json", "{}");
    for (const name of ["main", "main.tools", "dto/order"]) {
      project.write(
        `swc/${name}.js`,
        transformSync(project.read(`src/${name}.ts`), { jsc, module: { type: "commonjs" } }).code,
      );
    }
    expect(run("swc/main.js")).toEqual(EXPECTED);
  });
});

test("a compiled DTO from another package is validated, also without class-transformer", async () => {
  const project = dtoProject(
    {
      "node_modules/shared/package.json":
        '{ "name": "shared", "peerDependencies": { "class-validator": "*" } }',
      "node_modules/shared/index.d.ts": "export declare class Payee { iban: string }",
      "node_modules/shared/index.js": `exports.Payee = class Payee {};
        require("class-validator").IsIBAN()(exports.Payee.prototype, "iban");`,
      "types.ts": 'export type { Payee } from "shared";',
      "main.ts": `import { functionTool } from "toolcrib";
        import type { Payee } from "./types.js";
        /** Pay. */ export const pay = functionTool((payee: Payee) => payee.constructor.name);`,
    },
    {},
    ["class-validator"],
  );
  const { pay } = (await loaded(project)).exports;
  expect((await pay.call({ iban: "DE89370400440532013000" })).value).toBe("Payee");
  expect((await pay.call({ iban: "x" })).text).toContain("must be an IBAN");
});
