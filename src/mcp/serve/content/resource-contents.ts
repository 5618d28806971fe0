import type { ReadResourceResult } from "@modelcontextprotocol/server";
import { document, placeholderOf, type Content } from "../../../output/content.js";
import { isCut } from "../../../call/cut-result.js";
import type { ToolDefinition } from "../../../call/tool-definition.js";
import type { ToolSuccess } from "../../../call/tool-result.js";
import { structureOf } from "../../json-or-text.js";
import { textOrBlob } from "../output/to-call-result.js";
import { RequestError } from "./request-error.js";

const TEXT = "text/plain";
const JSON_TYPE = "application/json";

/** The MIME type to list. That of bytes and media is only known once they are read. */
export function listedMimeType({ mimeType, output }: ToolDefinition): string | undefined {
  if (mimeType !== undefined || output?.contentEncoding !== undefined) return mimeType;
  const types = [output?.type ?? []].flat().filter((type) => type !== "null");
  return types.length !== 1 ? undefined : types[0] === "string" ? TEXT : JSON_TYPE;
}

function typeOfBytes(base64: string): string {
  try {
    return document(base64.slice(0, 16)).mimeType;
  } catch {
    return "application/octet-stream";
  }
}

/** Whether a resource's method found nothing. */
export function isAbsent(result: ToolSuccess): boolean {
  const json = structureOf(result);
  return json === null || (json === undefined && result.value === undefined && !result.content?.length);
}

/** What a resource's method gave, as the contents of `uri`. Throws if that was nothing, or was bytes that were cut. */
export function resourceContents(
  uri: string,
  { mimeType, meta, output }: ToolDefinition,
  result: ToolSuccess,
): ReadResourceResult["contents"] {
  const { value, text, content = [] } = result;
  const json = structureOf(result);
  if (isAbsent(result)) throw RequestError.notFound(uri);
  const about = { uri, _meta: meta || result.meta ? { ...meta, ...result.meta } : undefined };
  const media = (one: Content) => ({ ...about, mimeType: one.mimeType, ...textOrBlob(one) });
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer || output?.contentEncoding === "base64") {
    if (isCut(result))
      throw new RequestError("The resource is over the server's limit, maxResultChars.", "server");
    if (typeof json === "string") return [{ ...about, mimeType: mimeType ?? typeOfBytes(json), blob: json }];
  }
  if (content.length > 0 && text === content.map(placeholderOf).join("\n"))
    return content.map((one) => media({ ...one, mimeType: mimeType ?? one.mimeType }));
  // A text that was cut says so at its end, and so is no longer of the declared type.
  const isJson = json !== undefined && typeof json !== "string";
  const type = isCut(result) || content.length > 0 ? undefined : mimeType;
  return [{ ...about, mimeType: type ?? (isJson ? JSON_TYPE : TEXT), text }, ...content.map(media)];
}
