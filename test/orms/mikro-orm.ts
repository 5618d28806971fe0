import "reflect-metadata";
import {
  Collection,
  Entity,
  ManyToOne,
  MikroORM,
  OneToMany,
  PrimaryKey,
  Property,
  ref,
  wrap,
  type Ref,
} from "@mikro-orm/core";
import { MongoDriver } from "@mikro-orm/mongodb";
import { tool, toolbox } from "toolcrib";
import { expectResults } from "./expect-results.js";

@Entity()
class Team {
  @PrimaryKey() _id!: string;
  @Property({ serializedName: "title" }) name!: string;
  @OneToMany(() => Player, (player) => player.team) players = new Collection<Player>(this);
}
@Entity()
class Player {
  @PrimaryKey() _id!: string;
  @Property() nickname!: string;
  @Property({ hidden: true }) pin!: string;
  /** @internal */
  @Property() wage!: string;
  @ManyToOne(() => Team, { ref: true }) team!: Ref<Team>;
}

// It never connects.
const { em } = MikroORM.initSync({
  driver: MongoDriver,
  dbName: "none",
  entities: [Team, Player],
  allowGlobalContext: true,
});
const team = em.create(Team, { _id: "t1", name: "Wrens" });
const player = em.create(Player, { _id: "p1", nickname: "Ann", pin: "SECRET", wage: "SECRET", team });
const other = em.create(Player, { _id: "p2", nickname: "Bo", pin: "asked for", wage: "SECRET", team: "t2" });

@toolbox
class League {
  /** Directly. */ @tool direct() {
    return other;
  }
  /** A collection. */ @tool collection() {
    return team.players;
  }
  /** With a collection. */ @tool nested() {
    return { team };
  }
  /** Spread. */ @tool spread() {
    const { team: _, ...rest } = player;
    return { ...rest, rank: 1 };
  }
  /** A reference. */ @tool reference() {
    return { best: ref(other) };
  }
  /** Made plain. */ @tool toObject() {
    return wrap(other).toObject();
  }
  /** In a page. */ @tool page() {
    return { items: [other], total: 1 };
  }
  /** Picked by name. */ @tool picked(): Pick<Player, "pin"> {
    return other;
  }
}

const bo = { id: "p2", nickname: "Bo", team: "t2" };
const ann = { id: "p1", nickname: "Ann" };
expectResults("MikroORM", new League(), {
  direct: bo,
  collection: JSON.parse(JSON.stringify(team.players), (key, value) => (key === "wage" ? undefined : value)),
  nested: JSON.parse(JSON.stringify({ team }), (key, value) => (key === "wage" ? undefined : value)),
  spread: { ...ann, rank: 1 },
  reference: { best: bo },
  toObject: bo,
  page: { items: [bo], total: 1 },
  picked: { pin: "asked for" },
});
