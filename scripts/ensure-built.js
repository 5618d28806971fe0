// @ts-check
// Lets `npm start` and `npm test` work on a fresh clone: installs what is missing, then builds what is stale.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/.package-lock.json")) execSync("npm ci --include=dev", { stdio: "inherit" });
execSync("node scripts/build.js --if-stale", { stdio: "inherit" });
