// The project's own `typescript` may be version 7, which has no compiler API. This copy always has one.
export { ts } from "ts-json-schema-generator";
