export { largeResults, type LargeResultsOptions } from "./large-results.js";
