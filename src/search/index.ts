export type { Embed } from "./embedding-index.js";
export { searchable, type Ranker, type SearchableToolBox, type SearchOptions } from "./searchable.js";
