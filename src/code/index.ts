export { codeMode, type CodeModeOptions } from "./code-mode.js";
