import { leftOutNotice, type SplitMessage } from "./media.js";

/**
 * Replaces old files by notices, where `messages` would not fit in a request of `maxLength`. It makes room for half a
 * request at a time, so that most requests still start as the one before did, which caches and thinking depend on.
 */
export function dropOldFiles(messages: readonly SplitMessage[], maxLength: number): void {
  let length = 0;
  let oldest = 0;
  const dropFirstFile = (message: SplitMessage): void => {
    const file = message.files.shift();
    if (!file) return void oldest++;
    const notice = leftOutNotice(file, "the request has no room for it");
    message.notices.push(notice);
    message.text = [message.text, notice].filter(Boolean).join("\n\n");
    length += notice.length - file.data.length;
  };
  for (const [at, { text, files }] of messages.entries()) {
    length += files.reduce((sum, { data }) => sum + data.length, text.length);
    if (length <= maxLength) continue;
    // The newest message loses only what does not fit at all.
    for (
      let next;
      (next = messages[oldest]) && oldest <= at && length > (oldest < at ? maxLength / 2 : maxLength);
    )
      dropFirstFile(next);
  }
}
