import { expect, test } from "@jest/globals";
import { documentText } from "../../src/dialects/document-text.js";

test("a text document is decoded in the character set that it declares", () => {
  const data = Buffer.from("c7d1b1db8c63", "hex").toString("base64");
  expect(documentText({ type: "document", data, mimeType: "text/plain; charset=euc-kr" })).toBe("한글똠");
});
