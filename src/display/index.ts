export { formatInput, formatOutput, type FormatOptions } from "./format.js";
export { escapeMarkdown } from "./markdown.js";
