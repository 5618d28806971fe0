import "reflect-metadata";
import { instanceToPlain } from "class-transformer";
import assert from "node:assert/strict";
import { test } from "node:test";
import { defineTool, tool, toolbox, toToolBox } from "toolcrib";
import { Column, DataSource, Entity, ManyToOne, OneToMany, PrimaryColumn, type Relation } from "typeorm";
import { expectResults } from "./expect-results.js";

@Entity()
class Buyer {
  @PrimaryColumn() id!: number;
  @Column({ select: false }) hash!: string;
  @OneToMany(() => Purchase, (purchase) => purchase.buyer, { cascade: true })
  purchases!: Relation<Purchase>[];
  @OneToMany(() => Review, (review) => review.buyer) reviews!: Promise<Review[]>;
}
@Entity()
class Purchase {
  @PrimaryColumn() id!: number;
  @ManyToOne(() => Buyer, (buyer) => buyer.purchases) buyer!: Relation<Buyer>;
}
@Entity()
class Review {
  @PrimaryColumn() id!: number;
  @ManyToOne(() => Buyer, (buyer) => buyer.reviews) buyer!: Relation<Buyer>;
}

const db = await new DataSource({
  type: "sqljs",
  entities: [Buyer, Purchase, Review],
  synchronize: true,
}).initialize();
await db.manager.insert(Buyer, { id: 1, hash: "stored" });
await db.manager.insert(Review, { id: 5, buyer: { id: 1 } });
const create = () => db.manager.create(Buyer, { id: 2, hash: "SECRET" });
const withReviews = async () => {
  const buyer = await db.manager.findOneByOrFail(Buyer, { id: 1 });
  await buyer.reviews;
  return buyer;
};

@toolbox
class Shop {
  /** As `save` returns it. */ @tool saved() {
    return db.manager.save(create());
  }
  /** Spread. */ @tool spread() {
    return { ...create(), rank: 1 };
  }
  /** With a lazy relation. */ @tool lazy() {
    return withReviews();
  }
  /** Spread, with a lazy relation. */ @tool async lazySpread() {
    return { ...(await withReviews()) };
  }
  /** In a page. */ @tool page() {
    return { items: [create()], total: 1 };
  }
  /** Picked by name. */ @tool picked(): Pick<Buyer, "hash"> {
    return Object.assign(create(), { hash: "asked for" });
  }
  /** Serialized by the method. */ @tool plain() {
    return instanceToPlain(create());
  }
}

expectResults("TypeORM", new Shop(), {
  saved: { id: 2 },
  spread: { id: 2, rank: 1 },
  lazy: { id: 1, reviews: [{ id: 5 }] },
  lazySpread: { id: 1, reviews: [{ id: 5 }] },
  page: { items: [{ id: 2 }], total: 1 },
  picked: { hash: "asked for" },
  plain: { id: 2 },
});

@toolbox
class Checkout {
  /** Saves entities that point at each other. */ @tool order() {
    const buyer = create();
    buyer.purchases = [Object.assign(new Purchase(), { id: 3, buyer })];
    return db.manager.save(Object.assign(buyer, { id: 4 }));
  }
}

void test("TypeORM: a back reference is a marker", async () => {
  const { text } = await toToolBox(new Checkout()).call("order", {});
  assert.deepEqual(JSON.parse(text), { id: 4, purchases: [{ id: 3, buyer: "[circular]" }] });
});

const execute = async () => [create(), await withReviews()];
expectResults(
  "TypeORM",
  defineTool({ name: "untyped", description: "Without a type.", parameters: { type: "object" }, execute }),
  {
    untyped: [{ id: 2 }, { id: 1, reviews: [{ id: 5 }] }],
  },
);
