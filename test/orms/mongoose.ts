import "reflect-metadata";
import { Exclude, instanceToPlain, Transform } from "class-transformer";
import mongoose, { Schema, type HydratedDocument, type Types } from "mongoose";
import { tool, toolbox } from "toolcrib";
import { expectResults } from "./expect-results.js";

class Member {
  _id!: Types.ObjectId;
  name!: string;
  credit!: Types.Decimal128;
  @Exclude() pin!: string;
  @Transform(({ value }) => `*${value.slice(-2)}`) iban!: string;
  scores!: Types.Map<number>;
  keys!: { label: string; /** @internal */ token: string }[];
}

const fields = {
  name: String,
  credit: Schema.Types.Decimal128,
  pin: String,
  iban: String,
  scores: { type: Map, of: Number },
  keys: [{ _id: false, label: String, token: String }],
};
const Members = mongoose.model<Member>("Member", new Schema(fields));
const Sessions = mongoose.model(
  "Session",
  new Schema(
    { user: String, token: String },
    { toJSON: { transform: (_, { token: _token, ...rest }) => rest } },
  ),
);

const ID = "65a1b2c3d4e5f60718293a4b";
const load = () =>
  Members.hydrate({
    _id: ID,
    name: "Ann",
    credit: "12.50",
    pin: "SECRET",
    iban: "SECRET-42",
    scores: { darts: 3 },
    keys: [{ label: "a", token: "SECRET" }],
  });

@toolbox
class Club {
  /** As its class. */ @tool asClass(): Member {
    return load();
  }
  /** As a document. */ @tool asDocument(): HydratedDocument<Member> {
    return load();
  }
  /** Inferred. */ @tool inferred() {
    return load();
  }
  /** Spread. */ @tool spread() {
    return { ...(load() as Member), visits: 3 };
  }
  /** Spread, with the document's type. */ @tool spreadDocument() {
    return { ...load(), visits: 3 };
  }
  /** Made plain. */ @tool toObject() {
    return load().toObject();
  }
  /** In a page. */ @tool page() {
    return { items: [{ member: load() }], total: 1 };
  }
  /** Narrowed. */ @tool narrow(): Pick<Member, "name"> {
    return load();
  }
  /** Serialized by the method. */ @tool plain() {
    return instanceToPlain(Members.hydrate({ name: "Ann", pin: "SECRET" }));
  }
  /** With a transform in its schema. */ @tool session() {
    return Sessions.hydrate({ _id: ID, user: "Ann", token: "SECRET" });
  }
}

const ann = {
  _id: ID,
  name: "Ann",
  credit: "12.50",
  iban: "*42",
  scores: { darts: 3 },
  keys: [{ label: "a" }],
};
expectResults("Mongoose", new Club(), {
  asClass: ann,
  asDocument: ann,
  inferred: ann,
  spread: { ...ann, visits: 3 },
  spreadDocument: { ...ann, visits: 3 },
  toObject: ann,
  page: { items: [{ member: ann }], total: 1 },
  narrow: { name: "Ann" },
  plain: { name: "Ann", keys: [] },
  session: { _id: ID, user: "Ann" },
});
