interface Dispatcher {
  dispatch(options: object, handler: unknown): boolean;
}

/**
 * The global `fetch` without Node's limits of 300 s for the headers and between chunks, so that only `timeoutMs` ends
 * a long call. It still goes through the program's global dispatcher, which may be a proxy.
 */
export function patientFetch(target: string | URL, init?: RequestInit): Promise<Response> {
  // undici shares that dispatcher between its copies under this symbol. Version 8 changed the interface.
  const version = Number.parseInt(process.versions.undici ?? "") >= 8 ? 2 : 1;
  const shared = Reflect.get(globalThis, Symbol.for(`undici.globalDispatcher.${version}`)) as
    Dispatcher | undefined;
  const dispatcher: Dispatcher | undefined = shared && {
    dispatch: (options, handler) =>
      shared.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
  };
  return fetch(target, { ...init, dispatcher } as RequestInit);
}
