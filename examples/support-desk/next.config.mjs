import { withToolcrib } from "toolcrib/next";

export default withToolcrib({
  agentRules: false,
  serverExternalPackages: ["libsql"],
  // Only because this folder lies inside another package.
  turbopack: { root: import.meta.dirname },
});
