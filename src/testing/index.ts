export { scriptedModel, type ScriptedModel, type ScriptedTurn } from "./scripted-model.js";
export type { Attempt, EvaluationCase } from "./attempt.js";
export type { ExpectedCall } from "./compare-calls.js";
export { evaluate, type EvaluateOptions, type EvaluationProgress } from "./evaluate.js";
export type { Evaluation, EvaluationTotals } from "./evaluation.js";
export { recordModel, replayModel } from "./recording.js";
