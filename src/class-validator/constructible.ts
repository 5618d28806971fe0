import { cached } from "../json/cached.js";
import type { Constructor } from "./plan.js";

const constructibles = new WeakMap<Constructor, Constructor>();

/** `Class` itself or, if its constructor fails without arguments, a subclass that skips the constructor. */
export function constructible(Class: Constructor): Constructor {
  return cached(constructibles, Class, () => {
    try {
      new Class();
      return Class;
    } catch {
      return class extends Class {
        // @ts-expect-error A constructor that returns an object need not call `super`.
        constructor() {
          return Object.create(Class.prototype as object) as object;
        }
      };
    }
  });
}
