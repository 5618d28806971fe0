import { LocalDate } from "@js-joda/core";
import Big from "big.js";
import { BigNumber } from "bignumber.js";
import dayjs from "dayjs";
import { Decimal } from "decimal.js";
import { Effect, Either, Option } from "effect";
import Long from "long";
import { DateTime } from "luxon";
import moment from "moment";
import mongoose from "mongoose";
import { err, ok, type Result } from "neverthrow";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Temporal } from "temporal-polyfill";
import { LLMError, tool, toolbox, toToolBox } from "toolcrib";
import { expectResults } from "./expect-results.js";

const { Long: BsonLong, Decimal128, UUID } = mongoose.mongo;
const DIGITS = "815530021774409911";
const UUID_TEXT = "0f8fad5b-d9cb-469f-a165-70867728950e";

@toolbox
class Values {
  /** Decimals. */ @tool decimals() {
    return {
      a: new Decimal("0.1"),
      b: new Big("0.1"),
      c: new BigNumber("0.1"),
      d: Decimal128.fromString("0.1"),
    };
  }
  /** Integers. */ @tool integers() {
    return { a: Long.fromString(DIGITS), b: BsonLong.fromString(DIGITS), id: new UUID(UUID_TEXT) };
  }
  /** Dates. */ @tool dates() {
    return {
      a: dayjs(0),
      b: moment(0),
      c: DateTime.fromMillis(0, { zone: "utc" }),
      d: LocalDate.of(2030, 1, 31),
      e: Temporal.PlainDate.from("2030-01-31"),
    };
  }
  /** An Ok. */ @tool okay(): Result<{ n: number }, Error> {
    return ok({ n: 1, ...{ more: "SECRET" } });
  }
  /** An Err for the model. */ @tool refused(): Result<number, Error> {
    return err(new LLMError("Try Oslo."));
  }
  /** Effect's data types. */ @tool outcomes() {
    return { some: Option.some({ n: 1 }), right: Either.right(2) };
  }
}

const epoch = "1970-01-01T00:00:00.000Z";
expectResults("Values", new Values(), {
  decimals: { a: "0.1", b: "0.1", c: "0.1", d: "0.1" },
  integers: { a: DIGITS, b: DIGITS, id: UUID_TEXT },
  dates: { a: epoch, b: epoch, c: epoch, d: "2030-01-31", e: "2030-01-31" },
  okay: { value: { n: 1 } },
  refused: { error: { name: "Error", message: "Try Oslo." } },
  outcomes: {
    some: { _id: "Option", _tag: "Some", value: { n: 1 } },
    right: { _id: "Either", _tag: "Right", right: 2 },
  },
});

@toolbox
class Failures {
  /** An Err of a driver. */ @tool masked(): Result<number, Error> {
    return err(new Error("SECRET"));
  }
  /** Work that has not run. */ @tool unrun() {
    return Effect.sync(() => 1);
  }
  /** An outcome. */ @tool option() {
    return Option.some(1);
  }
}

void test("Values: an error is masked, and an Effect is no success", async () => {
  const causes: unknown[] = [];
  const call = (name: string) =>
    toToolBox(new Failures()).call(name, {}, { onError: (cause) => causes.push(cause) });
  assert.equal((await call("masked")).text, '{"error":{"name":"Error","message":"Tool execution failed"}}');
  assert.deepEqual([(await call("unrun")).ok, (await call("option")).ok], [false, true]);
  assert.match(causes.join(), /SECRET.*Effect\.runPromise/);
});
