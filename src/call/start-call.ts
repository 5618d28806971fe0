import { raceAbort } from "./abort.js";
import { settingsOf } from "./call-settings.js";
import type { Call, CallSettings, CallStart, Level, ResolvedTool } from "./call.js";
import { aborted, failureFromError, withWorkDone } from "./failures.js";
import { instrumented } from "./instrument.js";
import { runAround } from "./run-around.js";
import type { ToolDefinition } from "./tool-definition.js";
import type { ToolFailure, ToolResult } from "./tool-result.js";
import { uniqueId } from "./unique-id.js";

/** Runs a call to a resolved tool: instruments → each level's `around` → dispatch. It never rejects. */
export function runCall(start: CallStart, resolved: ResolvedTool): Promise<ToolResult> {
  const { tool } = resolved;
  if ("invoke" in tool) return instrumented(callOf(start, resolved, tool), untilStopped);
  const call = callOf(start, resolved, tool);
  return tool.forward(call).catch((thrown: unknown) => failureFromError(call.name, thrown, call.options));
}

/** Ends a call that goes to no tool, in sight of the instruments and `onError` of its caller and of `levels`. */
export function refuseCall(
  start: CallStart,
  levels: readonly Level[],
  failure: (settings: CallSettings) => ToolFailure,
): Promise<ToolResult> {
  const call = callOf(start, { definition: unknownTool(start.name), levels }, undefined);
  const result = failure(call.options);
  return instrumented(call, () => Promise.resolve(result));
}

/** Stands for the definition of a name that no tool has. */
export function unknownTool(name: string): ToolDefinition {
  return { name: String(name), description: "", parameters: {} };
}

function callOf<Tool>(start: CallStart, resolved: Omit<ResolvedTool, "tool">, tool: Tool): Call<Tool> {
  const { definition } = resolved;
  const { options, policies, outerLevels } = start;
  const levels: Level[] = options ? [{ policy: options, definition }] : [];
  if (policies) for (const policy of policies) levels.push({ policy, definition });
  if (outerLevels) levels.push(...outerLevels);
  for (const level of resolved.levels) levels.push(level);
  return {
    name: definition.name,
    id: start.id ?? options?.callId ?? uniqueId(),
    calledAs: start.calledAs ?? definition.name,
    input: start.input,
    tool,
    definition,
    levels,
    options: settingsOf(start, levels),
    defaults: start.defaults,
    nullAsAbsent: start.nullAsAbsent,
    credentials: start.credentials,
    agentRun: start.agentRun,
    answer: start.answer,
    precheck: start.precheck,
    approvedArgs: start.approvedArgs,
    givenData: "givenData" in start ? start.givenData : options?.data,
    depth: start.depth ?? 0,
    isInner: start.isInner,
    isPassedOn: outerLevels !== undefined,
    hasMiddleware: levels.some(({ policy }) => policy.middleware?.length),
    isApproved: false,
    hasStarted: false,
    isSerialized: false,
    innerCalls: 0,
    describeWork: undefined,
  };
}

/** An abort also ends the wait for middleware or for an approver. */
function untilStopped(call: Call): Promise<ToolResult> {
  const { signal } = call.options;
  if (!signal) return runAround(call);
  return raceAbort(signal, () => runAround(call)).catch(() =>
    withWorkDone(call, aborted(call.name, signal, call.hasStarted)),
  );
}
