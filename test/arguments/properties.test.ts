import { test } from "@jest/globals";
import fc from "fast-check";
import { properties } from "./properties.js";

test.each(Object.entries(properties))("%s", (_, property) =>
  fc.assert(property, { seed: 20261225, numRuns: 150 }),
);
