import { expect, test } from "@jest/globals";
import { PRELUDE, project } from "./project.js";

const { start } = project({
  "tools.js": `${PRELUDE}
    export default [tool("echo", ({ text }) => text, { text: { type: "string" } })];`,
});

function callWith(bytes) {
  const { child, done } = start("call", "tools.js", "echo");
  child.stdin.end(bytes);
  return done;
}

const ARGS = '{"text":"café"}';

test.each([
  ["UTF-8", ARGS, "café"],
  ["UTF-8 with a byte order mark", `\ufeff${ARGS}`, "café"],
  ["UTF-8 that holds the replacement character", '{"text":"\ufffd"}', "\ufffd"],
])("standard input in %s reaches the tool", async (_, input, text) => {
  expect(await callWith(Buffer.from(input))).toEqual({ status: 0, stdout: `${text}\n`, stderr: "" });
});

test.each([
  ["Windows-1252", Buffer.from(ARGS, "latin1"), "Windows-1252"],
  ["UTF-16", Buffer.from(`\ufeff${ARGS}`, "utf16le"), "UTF-16"],
  ["UTF-16 without a byte order mark", Buffer.from('{"text":"a"}', "utf16le").swap16(), "UTF-16"],
])("standard input in %s is refused, with the cause", async (_, bytes, cause) => {
  const { status, stdout, stderr } = await callWith(bytes);
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toMatch(new RegExp(`not UTF-8.*${cause}`));
});
