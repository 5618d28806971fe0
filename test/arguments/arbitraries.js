// Random schemas with values that fit them, and random damage. The fuzz script uses these too.
import fc from "fast-check";

const KEYS = ["a", "b", "userId", "user_id", "input", "kind", "constructor", "x-y"];
const WORDS = ["low", "LOW", "in_review", "1", "true", "a, b", "-date", ""];
const key = fc.constantFrom(...KEYS);
const text = fc.oneof(
  fc.string({ unit: "grapheme", maxLength: 6 }),
  fc.constantFrom(...WORDS, '{"a":1}', "[", '":', "\\", "```"),
);
const json = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
const typed = (schema, values) => ({ schema, values });
const plain = (entries) => Object.fromEntries(entries.filter(([, value]) => value !== undefined));

function objectOf(member) {
  const field = fc.record({ name: key, member, isRequired: fc.boolean() });
  return fc
    .tuple(fc.uniqueArray(field, { selector: ({ name }) => name, maxLength: 4 }), fc.boolean())
    .map(([fields, isClosed]) =>
      typed(
        {
          type: "object",
          properties: plain(fields.map(({ name, member }) => [name, member.schema])),
          required: fields.filter(({ isRequired }) => isRequired).map(({ name }) => name),
          ...(isClosed && { additionalProperties: false }),
        },
        fc
          .tuple(
            ...fields.map(({ member, isRequired }) =>
              isRequired ? member.values : fc.option(member.values, { nil: undefined }),
            ),
          )
          .map((values) => plain(values.map((value, at) => [fields[at].name, value]))),
      ),
    );
}

const { member } = fc.letrec((tie) => ({
  member: fc.oneof(
    { maxDepth: 3, depthSize: "small" },
    fc.constantFrom(
      typed({ type: "string" }, text),
      typed({ type: "string", minLength: 2, pattern: "^[a-z]+$" }, fc.constantFrom("ab", "true")),
      typed({ type: "integer" }, fc.maxSafeInteger()),
      typed({ type: "integer", minimum: 0, multipleOf: 2 }, fc.constantFrom(0, 2, 10)),
      typed(
        { type: "number" },
        fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
      ),
      typed({ type: ["boolean", "null"] }, fc.constantFrom(true, false, null)),
      typed({}, json),
    ),
    fc
      .subarray([...WORDS, 1, null], { minLength: 1, maxLength: 3 })
      .map((values) => typed({ enum: values }, fc.constantFrom(...values))),
    objectOf(tie("member")),
    tie("member").map(({ schema, values }) =>
      typed({ type: "array", items: schema }, fc.array(values, { maxLength: 3 })),
    ),
    tie("member").map(({ schema, values }) =>
      typed(
        { type: "object", additionalProperties: schema },
        fc.dictionary(key, values, { maxKeys: 2, noNullPrototype: true }),
      ),
    ),
    fc.array(tie("member"), { minLength: 1, maxLength: 2 }).map((items) =>
      typed(
        {
          type: "array",
          prefixItems: items.map(({ schema }) => schema),
          items: false,
          minItems: items.length,
        },
        fc.tuple(...items.map(({ values }) => values)),
      ),
    ),
    fc
      .array(tie("member"), { minLength: 2, maxLength: 3 })
      .map((members) =>
        typed(
          { anyOf: members.map(({ schema }) => schema) },
          fc.oneof(...members.map(({ values }) => values)),
        ),
      ),
  ),
}));

/** `{ schema, valid }`: an object schema, and some values that fit it. */
export const schemaWithValues = objectOf(member).chain(({ schema, values }) =>
  fc.record({ schema: fc.constant(schema), valid: fc.array(values, { minLength: 4, maxLength: 4 }) }),
);

/** Schemas that use the keywords for which a fitting value is hard to make. */
export const { wild: wildSchema } = fc.letrec((tie) => {
  const inner = fc.oneof(
    { maxDepth: 2 },
    member.map(({ schema }) => schema),
    fc.boolean(),
    tie("wild"),
  );
  const below = fc.oneof(inner, fc.constant({ $ref: "#" }));
  const some = fc.array(inner, { minLength: 1, maxLength: 2 });
  const keywords = {
    allOf: some,
    oneOf: some,
    anyOf: some,
    not: inner,
    if: inner,
    then: inner,
    else: inner,
    items: below,
    contains: inner,
    uniqueItems: fc.boolean(),
    properties: fc.dictionary(key, below, { maxKeys: 3, noNullPrototype: true }),
    patternProperties: fc.record({ "^u": below }, { noNullPrototype: true }),
    additionalProperties: below,
    propertyNames: fc.constant({ maxLength: 5 }),
    required: fc.uniqueArray(key, { maxLength: 1 }),
    dependentRequired: fc.constant({ a: ["b"] }),
    maxProperties: fc.nat(3),
  };
  return {
    wild: fc
      .subarray(Object.keys(keywords), { minLength: 1, maxLength: 3 })
      .chain((chosen) =>
        fc.record(plain(chosen.map((name) => [name, keywords[name]])), { noNullPrototype: true }),
      ),
  };
});

/** Small values made of the keys and words that the schemas use. */
export const { wild: wildValue } = fc.letrec((tie) => {
  const inner = fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...WORDS, 0, 1, 1.5, true, null),
    tie("wild"),
    fc.array(fc.constantFrom(1, "1", "low"), { maxLength: 2 }),
  );
  return { wild: fc.dictionary(key, inner, { maxKeys: 3, noNullPrototype: true }) };
});

const VALUE_SLIPS = [
  (value) => JSON.stringify(value),
  (value) => (Array.isArray(value) ? (value[0] ?? null) : [value]),
  (value) => (typeof value === "string" ? value.toUpperCase() : null),
  (value) => ({ input: value }),
  (value) => JSON.stringify(value).slice(0, -1),
  () => 7,
];

/** The value with some of its parts changed as models change them. `dice` decides which. */
export function damaged(value, dice) {
  let rolls = 0;
  const roll = () => dice[rolls++ % dice.length];
  const visit = (part) => {
    const inner = Array.isArray(part)
      ? part.map(visit)
      : typeof part === "object" && part !== null
        ? plain(
            Object.entries(part).map(([name, item]) => [
              roll() % 9 === 0 ? name.toUpperCase() : name,
              visit(item),
            ]),
          )
        : part;
    return (VALUE_SLIPS[roll() % 24] ?? ((same) => same))(inner);
  };
  return visit(value);
}

export const dice = fc.array(fc.integer({ min: 0, max: 71 }), { minLength: 12, maxLength: 12 });

const SCRAPS = [
  ..."{}[]\"',:\\ \n0-.e",
  "```",
  "```json\n",
  "None",
  "true",
  "<|call|>",
  "\\u00",
  "\ud83d",
  "__proto__",
  "9007199254740993",
];

/** Edits of a text: where, how many characters go, and what comes in their place. */
export const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ...SCRAPS)), {
  minLength: 1,
  maxLength: 3,
});

export function edited(source, changes) {
  return changes.reduce((result, [place, length, scrap]) => {
    const at = place % (result.length + 1);
    return result.slice(0, at) + scrap + result.slice(at + length);
  }, source);
}
