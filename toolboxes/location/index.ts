export { LocationToolBox, type LocationOptions } from "./location-tool-box.js";
export type { Place } from "./nominatim.js";
