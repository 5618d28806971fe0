export { TypeReader as Reader } from "./type-reader.js";
