// The worker's side. The workflow's side is `toolcrib/temporal/workflow`, because a workflow cannot import this.
export { agentActivities, type AgentActivityOptions } from "./activities.js";
export { bundlerOptions } from "./bundler-options.js";
export type { AgentActivities } from "./contract.js";
