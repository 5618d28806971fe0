export { scriptedModel, type ScriptedModel, type ScriptedTurn } from "./scripted-model.js";
