export { within, type Place, type ReadContext as Reading } from "./read-context.js";
