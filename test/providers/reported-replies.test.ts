import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { play } from "./fakes/play.js";

// Model-labelled scripts of what real servers have been reported to send.
const FOLDER = "test/providers/fixtures/replies";
const scripts = readdirSync(FOLDER).map((name) => JSON.parse(readFileSync(`${FOLDER}/${name}`, "utf8")));

test.each(scripts)("$about", async (script) => {
  const { orError, ...expected } = script.expect;
  expect((await play(script)).outcome).toEqual(expected);
});
