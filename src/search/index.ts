export { searchable, type Ranker, type SearchableToolBox, type SearchOptions } from "./searchable.js";
