export { largeResults, type LargeResultsOptions } from "./large-results.js";
export { selectable } from "./selectable.js";
