import { rmSync } from "node:fs";

export default function tearDown() {
  if (!process.env.TOOLCHAINS_DIR) rmSync(process.env.TOOLCHAINS_WORK, { recursive: true, force: true });
}
