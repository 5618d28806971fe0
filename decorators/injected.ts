/**
 * Marks a parameter, or a direct property of one, that the caller supplies. The model never sees it, and the method
 * gets `data[name]` from the call's options, where `name` is its name. To the compiler it is plain `T`.
 * @injected
 */
export type Injected<T> = T;
