const MARK = /* @__PURE__ */ Symbol.for("toolcrib.Content");

/** An image, a recording or a document in a tool's result. */
export interface Content {
  readonly type: "image" | "audio" | "document";
  /** The bytes, in base64. */
  readonly data: string;
  readonly mimeType: string;
  /** A document's file name. */
  readonly name?: string;
  /** Where a document comes from. */
  readonly uri?: string;
}

/** The bytes themselves, or a string: base64 or a base64 `data:` URL. */
type Data = Uint8Array | ArrayBuffer | string;

/** The magic bytes of the common file types. */
const SIGNATURES: readonly (readonly [RegExp, string])[] = [
  [/^\x89PNG/, "image/png"],
  [/^\xff\xd8\xff/, "image/jpeg"],
  [/^GIF8/, "image/gif"],
  [/^RIFF.{4}WEBP/s, "image/webp"],
  [/^RIFF.{4}WAVE/s, "audio/wav"],
  [/^(?:ID3|\xff[\xf2\xf3\xfa\xfb])/, "audio/mpeg"],
  [/^OggS/, "audio/ogg"],
  [/^fLaC/, "audio/flac"],
  [/^%PDF/, "application/pdf"],
];

/**
 * An image for a tool to return, alone or as `["a caption", image(...)]`. PNG, JPEG, GIF and WebP need no `mimeType`.
 *
 * @example
 * return ["Sales by week.", image(await readFile("sales.png"))];
 */
export function image(data: Data, mimeType?: string): Content {
  return content("image", data, mimeType);
}

/**
 * A recording for a tool to return, alone or in an array with text. WAV, MP3, Ogg and FLAC need no `mimeType`.
 *
 * @example
 * return audio(await readFile("greeting.mp3"));
 */
export function audio(data: Data, mimeType?: string): Content {
  return content("audio", data, mimeType);
}

/**
 * A document for a tool to return, alone or in an array with text. A PDF needs no `mimeType`. A string is always
 * base64, so pass text as `new TextEncoder().encode(text)`.
 *
 * @example
 * return document(pdfBytes, "application/pdf", { name: "invoice.pdf" });
 */
export function document(
  data: Data,
  mimeType?: string,
  about: { name?: string; uri?: string } = {},
): Content {
  return content("document", data, mimeType, about);
}

function content(
  type: Content["type"],
  source: Data,
  given?: string,
  { name, uri }: Partial<Content> = {},
): Content {
  const url = typeof source === "string" ? /^data:([^,]*);base64,/.exec(source) : null;
  const data =
    typeof source === "string" ? source.slice(url?.[0].length).replace(/[\r\n]/g, "") : base64Of(source);
  if (data.length % 4 !== 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(data)) {
    throw new TypeError(
      `${type}() got a string that is not base64. Pass the bytes; for text, new TextEncoder().encode(text).`,
    );
  }
  const start = atob(data.slice(0, 16));
  const mimeType = given || url?.[1] || SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  if (!mimeType)
    throw new TypeError(
      `${type}() cannot tell the type of this data. Pass its MIME type as the second argument.`,
    );
  return Object.defineProperty({ type, data, mimeType, ...(name && { name }), ...(uri && { uri }) }, MARK, {
    value: true,
  });
}

/** Whether `value` was made by `image`, `audio` or `document`, in any copy of the package. */
export function isContent(value: unknown): value is Content {
  return (value as { [MARK]?: true } | null | undefined)?.[MARK] === true;
}

/** The placeholder for content in a result's text, such as `[image: image/png]`. */
export function placeholderOf({ type, name, mimeType }: Content): string {
  return `[${type}${name ? ` ${name}` : ""}: ${mimeType}]`;
}

/** Encodes bytes as base64, with the platform's `btoa`: a library would add 2 kB to the gzipped main entry. */
export function base64Of(source: ArrayBufferView | ArrayBuffer): string {
  const bytes = ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
  // In chunks, because the number of arguments is limited.
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 8192)) as string;
  }
  return btoa(binary);
}
