export type { Conversion, ZonedTime } from "./convert.js";
export { TimeToolBox, type TimeOptions } from "./time-tool-box.js";
