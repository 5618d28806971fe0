import { checkPeer } from "../peers/check-peer.js";

const PACKAGES = { OpenAI: "openai", Anthropic: "@anthropic-ai/sdk", GoogleGenAI: "@google/genai" } as const;

/** Throws unless a model's factory got the SDK method that it will call, and a model's name. */
export function checkSetup(
  factory: string,
  sdkClass: keyof typeof PACKAGES,
  method: unknown,
  modelName: unknown,
): void {
  // Old versions of Google's SDK drop tool schemas without an error. The other SDKs send a request as it is, so any
  // client that has the method works, whichever package it is from.
  if (sdkClass === "GoogleGenAI" || typeof method !== "function") checkPeer(factory, PACKAGES[sdkClass]);
  const usage = `Call it as ${factory}(new ${sdkClass}(…), "model name").`;
  if (typeof method !== "function") throw new TypeError(`${factory} needs the SDK's client first. ${usage}`);
  if (typeof modelName !== "string" || modelName === "") {
    throw new TypeError(`${factory} needs a model's name second. ${usage}`);
  }
}
