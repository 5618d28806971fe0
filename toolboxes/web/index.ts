export { isPublicAddress } from "./fetch/is-public-address.js";
export type { WebPage } from "./fetch/paging.js";
export { WebFetchToolBox, type WebFetchOptions } from "./fetch/web-fetch-tool-box.js";
export type { SearchResult } from "./search/search-engine.js";
export { WebSearchToolBox, type WebSearchOptions } from "./search/web-search-tool-box.js";
