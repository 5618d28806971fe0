/**
 * A whole number.
 * @integer
 */
export type Int = number;
