import { field, listField, textField } from "../../shared/field.js";
import type { RawResult } from "./search-engine.js";

/** SearXNG's direct answers, such as a calculation, a translation or the weather. Old servers send plain strings. */
export function readAnswers(body: unknown): RawResult[] {
  return listField(body, "answers")
    .map((answer) => ({
      title: "Answer",
      url: textField(answer, "url"),
      snippet:
        textField(answer) ||
        textField(answer, "answer") ||
        textField(answer, "current", "summary") ||
        listField(answer, "translations")
          .map((translation) => textField(translation, "text"))
          .join("; "),
      urlIsOptional: true,
    }))
    .filter(({ snippet }) => snippet);
}

/** SearXNG's fact boxes. By default, Wikipedia's article is only here, and not among the results. */
export function readInfoboxes(body: unknown): RawResult[] {
  return listField(body, "infoboxes")
    .map((box) => {
      const links = [textField(box, "id"), ...listField(box, "urls").map((link) => textField(link, "url"))];
      const facts = listField(box, "attributes").flatMap((attribute) => {
        const value = field(attribute, "value");
        const isText = typeof value === "string" || typeof value === "number";
        return isText ? [`${textField(attribute, "label")}: ${value}`] : [];
      });
      return {
        title: textField(box, "infobox"),
        url: links.find((link) => /^https?:/i.test(link)) ?? "",
        snippet: `${textField(box, "content")} ${facts.join("; ")}`.trim(),
        urlIsOptional: true,
      };
    })
    .filter(({ url, snippet }) => url || snippet);
}
