// What a schema without a precompiled validator needs, as one piece to load. A generated schema says which other keys it
// takes, and feedback reports a contradiction in it when a call meets one.
export { assertSatisfiable } from "../feedback/unsatisfiable.js";
export { openSpelling } from "../repair/rules/open-spelling.js";
export { compile } from "./compile.js";
