const CODE = "TOOLCRIB_MISSING_PEER";

/** Whether `error` came from `missingPeer`, so that its message is all a person needs to see. */
export function isMissingPeer(error: unknown): error is Error {
  return (error as { code?: unknown } | null | undefined)?.code === CODE;
}

/**
 * The `catch` handler for the import of an optional peer: `import("tsx").catch(missingPeer("Loading x.ts", "tsx"))`.
 * Bundlers accept an unresolved import in just that form. `packages` is all that the feature needs, so that one
 * command is enough. Any other failure, such as a broken package, is thrown as it is.
 */
export function missingPeer(feature: string, ...packages: string[]): (error: unknown) => never {
  return (error) => {
    const message = String((error as { message?: unknown } | null | undefined)?.message);
    const specifier = /(?:Cannot find (?:package|module)|Could not resolve) ['"]([^'"]+)/.exec(message)?.[1];
    const missing = packages.find((name) => specifier === name || specifier?.startsWith(`${name}/`));
    if (missing === undefined) throw error;
    const text = `${feature} needs the package ${missing}. Install it with:\n  npm install ${packages.join(" ")}`;
    throw Object.assign(new Error(text, { cause: error }), { code: CODE });
  };
}
