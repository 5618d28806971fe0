// Checks the README, the changelog and docs/*.md against the built package.
// Usage: npm run check:docs [-- folder that holds the pages]
import { checkPages } from "./docs/check-pages.js";

const { errors, pages, exports } = await checkPages(process.argv[2]);
for (const error of errors) console.error(error);
if (errors.length > 0) process.exitCode = 1;
else
  console.log(`The blocks and links of ${pages} pages are in order, and all ${exports} exports are listed.`);
