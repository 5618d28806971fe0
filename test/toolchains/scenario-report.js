// What fixtures/app must report, whatever built and ran it.
import { expect } from "@jest/globals";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const DIALECTS = ["standard", "experimental"];

const failure = (pattern) => expect.stringMatching(new RegExp(`^failed: .*${pattern}`, "s"));

/** Where code cannot be generated, only the tool with a hand-written JSON Schema is lost. */
export function expectedReport(dialect) {
  return {
    dialect,
    read: {
      good: "ok: 990 left after al@example.com",
      repaired: "ok: 970 left after al@example.com and al@example.com",
      refused: failure('amount: .*"12abc"'),
      cutOff: failure("cut off"),
      badFormat: failure("to: .*email"),
      approved: "ok: 770 left after al@example.com and al@example.com and bo@example.com",
      denied: "failed: The call was denied.",
      llmError: "failed: The balance is too low.",
      notATool: failure("Tool named 'empty' not found"),
      inherited: "ok: 770",
      overridden: "ok: closed by the bank",
      converted: "ok: 2030-05-01T10:00:00.000Z 9007199254740994 2 3 ada",
      badDate: failure('at: .*"2030-02-30"'),
      nested: "ok: example.com 1+2+3 5 May",
      wrappedOutside: "ok: OSLO BRANCH",
      wrappedInside: "ok: CLERK ÅSE",
      plainFunction: "ok: 110",
      schemaOfType: "ok: 2030",
      handWritten: "ok: 42",
      answer: "Done.",
    },
    asked: ["transfer", "transfer", "transfer", "close"],
    faults: [],
  };
}

/** A user's test that saves the scenario's report. */
export const userTest = (imports) => `${imports}
import { writeFileSync } from "node:fs";
import { scenario } from "./scenario";

test("the scenario", async () => writeFileSync("report.json", JSON.stringify(await scenario())));
`;

/** The report that `userTest` saved. */
export const readReport = (folder) => JSON.parse(readFileSync(join(folder, "report.json"), "utf8"));
