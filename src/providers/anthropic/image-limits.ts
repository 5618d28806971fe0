import { imageMeta } from "image-meta";
import type { Message } from "../../agent/model.js";
import { type Content, image } from "../../output/content.js";
import { type MediaRules, WEB_IMAGES } from "../media.js";

function longestSide({ data }: Content): number {
  try {
    // This throws unless the first bytes are of a known type, so that no other parser sees the file.
    image(data.slice(0, 16));
    const binary = atob(data);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
    const { width = 0, height = 0 } = imageMeta(bytes);
    return Math.max(width, height);
  } catch {
    return 0;
  }
}

/** The images that Anthropic takes: 8,000 pixels a side, or 2,000 in a request with more than 20 images. */
export function imageLimits(messages: readonly Message[]): MediaRules {
  const count = messages
    .flatMap<Pick<Message & { role: "user" }, "content">>((message) =>
      message.role === "tool" ? message.results : message.role === "user" ? message : [],
    )
    .flatMap(({ content = [] }) => content)
    .filter(({ type }) => type === "image").length;
  return {
    imageTypes: WEB_IMAGES,
    maxImageLength: 5 * 1024 * 1024,
    // Of 32 MB. The rest is for the tools, the instructions and the model's own turns.
    maxRequestLength: 28_000_000,
    hasTooManyPixels: (file) => longestSide(file) > (count > 20 ? 2000 : 8000),
  };
}
