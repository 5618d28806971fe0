import { beforeAll, expect, test } from "@jest/globals";
import { dtoProject } from "../class-validator/dto-project.js";

const REFUSED = {
  "@Post() @tool a(@UploadedFile() file: { size: number })": /takes an upload.*URL or id/s,
  "@Post() @tool b(@UploadedFiles() files: unknown[])": /takes an upload/,
  "@Post() @tool c(@RawBody() body: Uint8Array)": /raw body.*@Body/s,
  "@Get() @tool d(@Res() response: object)": /writes its own response.*passthrough/s,
  "@Get() @tool e(@Next() next: () => void)": /another handler/,
  "@Sse() @tool f()": /stream of events/,
  '@Get() @Render("page") @tool g()': /web page/,
  '@Get() @Redirect("/") @tool h()': /redirect/,
  "@Get() @tool i(limit: number)": /`limit`.*no decorator.*@Query/s,
};
const ALLOWED = "@Get() @tool z(@Res({ passthrough: true }) response: { end(): void })";

let errors: string[];
beforeAll(async () => {
  const methods = [...Object.keys(REFUSED), ALLOWED].map((method) => `/** A tool. */ ${method} {}`);
  const head =
    'import { Get, Next, Post, RawBody, Redirect, Render, Res, Sse, UploadedFile, UploadedFiles } from "@nestjs/common"; import { tool, toolbox } from "toolcrib"; @toolbox export class C {';
  errors = await dtoProject({ "main.ts": [head, ...methods, "}"].join("\n") }).errors();
});

test.each(Object.keys(REFUSED))("the build stops at %s", (method) => {
  const line = Object.keys(REFUSED).indexOf(method) + 2;
  expect(errors.filter((error) => error.startsWith(`main.ts:${line} `))).toEqual([
    expect.stringMatching(REFUSED[method]),
  ]);
});

test("and at nothing else", () => expect(errors).toHaveLength(Object.keys(REFUSED).length));
