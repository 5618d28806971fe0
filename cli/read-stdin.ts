import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { CommandError } from "./command.js";

/** All of standard input as text, without a byte order mark. Anything but UTF-8 is refused, since it would be garbled. */
export async function readStdin(): Promise<string> {
  const bytes = await buffer(process.stdin);
  // JSON never holds a zero byte, and JSON in UTF-16 or UTF-32 always does, even where it is also valid UTF-8.
  const isWide = bytes.includes(0);
  if (isUtf8(bytes) && !isWide) return new TextDecoder().decode(bytes);
  const cause = isWide
    ? "it has zero bytes, as UTF-16 does (Windows PowerShell's > writes that)"
    : "it has bytes of another encoding, such as Windows-1252";
  throw new CommandError(
    `Standard input is not UTF-8 text: ${cause}. The tool was not run.\n  Save the arguments as UTF-8, or convert them with iconv.`,
  );
}
