export { untilAborted } from "../call/abort.js";
