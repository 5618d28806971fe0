/** Throws unless a model's factory got the SDK method that it will call, and a model's name. */
export function checkSetup(factory: string, sdkClass: string, method: unknown, modelName: unknown): void {
  const usage = `Call it as ${factory}(new ${sdkClass}(…), "model name").`;
  if (typeof method !== "function") throw new TypeError(`${factory} needs the SDK's client first. ${usage}`);
  if (typeof modelName !== "string" || modelName === "") {
    throw new TypeError(`${factory} needs a model's name second. ${usage}`);
  }
}
