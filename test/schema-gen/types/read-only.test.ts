import { describe, expect, test } from "@jest/globals";
import { testRefusals, toolboxOf } from "./generated-tools.js";

const DECLARATIONS = `import { ApiProperty, ApiResponseProperty } from "@nestjs/swagger";
  import * as orm from "typeorm";
  interface Account {
    name: string;
    /** @readOnly */ balance?: number;
    /** @readonly */ opened?: string;
    /** @readOnly false */ note?: string;
    readonly kind: string;
  }
  class Profile {
    @ApiProperty() name!: string;
    @ApiProperty({ readOnly: true }) rank?: number;
    @ApiResponseProperty() seen?: string;
  }
  interface Savings extends Account { balance?: 0 }
  const Created = () => orm.CreateDateColumn();
  class User {
    @orm.PrimaryGeneratedColumn() id!: number;
    @orm.Column("text") name!: string;
    @orm.Column("text", { select: false }) password!: string;
    @orm.Column("text", { insert: false, update: false }) search!: string;
    @Created() createdAt!: Date;
    @orm.VersionColumn() version!: number;
    /** @fromModel */ @orm.DeleteDateColumn() deletedAt?: Date;
  }`;
const LEGACY = { experimentalDecorators: true };

describe("a property that is read-only or the database's", () => {
  const OFFERED = {
    Account: ["name", "note", "kind"],
    Savings: ["name", "note", "kind"],
    Profile: ["name"],
    User: ["name", "password", "deletedAt"],
    "Partial<User>": ["name", "deletedAt"],
    'Omit<User, "password">': ["name", "deletedAt"],
    'Pick<User, "id" | "createdAt">': ["id"],
    "Partial<User> & { id: number }": ["id", "name", "deletedAt"],
  };
  const types = Object.keys(OFFERED);
  const tools = toolboxOf(
    DECLARATIONS,
    () => [
      ...types.map((type, i) => `/** A tool. */ @tool t${i}(rows: (${type})[]) {}`),
      "/** A tool. */ @tool open(account: Account & Record<string, unknown>) {}",
    ],
    {},
    LEGACY,
  );

  test.each(types)("is not offered in %s", (type) => {
    const { items } = tools.definition(`t${types.indexOf(type)}`).parameters.properties.rows;
    expect(Object.keys(items.properties)).toEqual(OFFERED[type]);
  });

  test("cannot be sent through an index signature", async () => {
    expect((await tools.call("open", { name: "a", kind: "b", other: 1 })).ok).toBe(true);
    expect((await tools.call("open", { name: "a", kind: "b", balance: 1 })).error.kind).toBe(
      "invalid-arguments",
    );
  });

  test("is named in a warning if it is required", () => {
    const about = (tool: string) => tools.warnings().filter((each) => each.includes(`tool \`${tool}\``));
    expect(about("t0")).toEqual([]);
    expect(about("t3")).toEqual([expect.stringContaining("`[].id` (it is read-only)")]);
  });
});

describe("a method that reads a required property which is not offered stops the build", () => {
  const reads = /`id` .* is not offered, but the method reads it/;
  testRefusals(
    DECLARATIONS,
    { "({ id }: User)": reads, "(user: User, where = { id: user.id })": reads },
    {},
    LEGACY,
  );
});
