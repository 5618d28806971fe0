/**
 * The script that stops a run at a slip which JavaScript would carry on from, such as a missing `await`. It runs inside
 * QuickJS, and is given `stop(message, stack)`, which code cannot catch. It defines what rewrite-source.ts inserts.
 */
export const SLIP_CHECKS_SOURCE = String.raw`(stop, collate) => {
  const slip = (message) => stop(message, new Error().stack);
  const isPromise = (value) => value instanceof Promise;
  const notAwaited = () => slip("A promise was used as a value. Put 'await' before the call that made it, or use 'await Promise.all(list)' for a list of promises.");
  const value = (given) => (given instanceof Promise ? notAwaited() : given);
  const wrap = (owner, names, around) => {
    for (const name of names.split(" ")) {
      const original = owner[name];
      if (original) owner[name] = function (...args) { return around(original, this, args, name); };
    }
  };

  // A lookup of anything that a promise lacks ends here: a member, an iterator, toJSON, a conversion to text or number.
  Object.setPrototypeOf(Promise.prototype, new Proxy({}, {
    get: (plain, key) => (key in plain || key === Symbol.isConcatSpreadable ? plain[key] : notAwaited()),
    has: (plain, key) => key in plain || notAwaited(),
  }));
  const checkArguments = (original, self, args) => original.apply(self, args.map(value));
  wrap(Object, "keys values entries assign hasOwn", checkArguments);
  wrap(Array, "isArray", checkArguments);
  wrap(Number, "isFinite isInteger isNaN", checkArguments);
  globalThis.Boolean = new Proxy(Boolean, { apply: (_, __, [given]) => !!value(given) });

  // Two promises may be compared, as a pool of running calls does.
  const checkPair = (a, b) => isPromise(a) !== isPromise(b) && notAwaited();
  wrap(Array.prototype, "includes indexOf", (original, list, args) => {
    if (list.length > 0) checkPair(list[0], args[0]);
    return original.apply(list, args);
  });

  const checkPredicate = (original, self, [callback, ...rest], name) => {
    if (typeof callback !== "function") return original.call(self, callback, ...rest);
    return original.call(self, function (...values) {
      const answer = callback.apply(this, values);
      if (!(answer instanceof Promise)) return answer;
      slip(name + "() does not wait for a callback that is async or returns a promise. Get the answers first, with 'await Promise.all(list.map(...))', or use a for loop.");
    }, ...rest);
  };
  for (const owner of [Array.prototype, globalThis.Iterator?.prototype ?? {}])
    wrap(owner, "filter find findIndex findLast findLastIndex some every sort toSorted", checkPredicate);

  const noLocale = (what) => slip(what + " is not available: the sandbox has no locales or time zones. Use toISOString(), the getUTC methods, toFixed() or a plain comparison, or return the values unformatted.");
  const refuseLocale = (original, self, args, name) =>
    args.some((arg) => arg !== undefined) ? noLocale(name + "() with a locale or options") : original.call(self);
  for (const { prototype } of [Date, Number, BigInt, Array, String])
    wrap(prototype, "toLocaleString toLocaleDateString toLocaleTimeString toLocaleLowerCase toLocaleUpperCase", refuseLocale);
  // QuickJS's own puts "Z" before "a".
  wrap(String.prototype, "localeCompare", (_, self, [other, ...options], name) =>
    refuseLocale(() => collate(String(self), String(other)), self, options, name));
  globalThis.Intl = new Proxy({}, { get: () => noLocale("Intl") });

  // Both 'await' and then() read a promise's constructor, which shows that somebody will hear of its rejection.
  const handled = new WeakSet();
  const unhandled = new Map();
  const { then } = Promise.prototype;
  let isTracking = false;
  Object.defineProperty(Promise.prototype, "constructor", {
    get() {
      if (!isTracking) (handled.add(this), unhandled.delete(this));
      return Promise;
    },
  });
  function track(promise) {
    isTracking = true;
    then.call(promise, undefined, (error) => handled.has(promise) || unhandled.set(promise, error));
    isTracking = false;
    return promise;
  }
  const trackResult = (original, self, args) => track(original.apply(self, args));
  wrap(Promise.prototype, "then", trackResult);
  wrap(Promise, "all any race reject try", trackResult);
  wrap(Array, "fromAsync", trackResult);

  Object.assign(globalThis, {
    __value: value,
    __same: (a, b) => a === b || checkPair(a, b),
    __alike: (a, b) => checkPair(a, b) || a == b,
    __track: track,
  });
  return { track, unhandled };
}`;
