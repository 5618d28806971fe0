// All that a bundle with code splitting fetches only when a call needs it. See lazy-reader.ts.
export { notFoundText } from "./not-found-text.js";
export { Reader } from "./reader.js";
