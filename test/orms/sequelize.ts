import { DataTypes, Model, Sequelize, type InferAttributes, type NonAttribute } from "sequelize";
import { instanceToPlain } from "class-transformer";
import { tool, toolbox } from "toolcrib";
import { expectResults } from "./expect-results.js";

class Author extends Model<InferAttributes<Author>> {
  declare id: number;
  declare name: string;
  /** @internal */
  declare hash: string;
  declare books?: NonAttribute<Book[]>;
}
class Book extends Model<InferAttributes<Book>> {
  declare id: number;
  declare title: string;
}

// It never connects.
const sequelize = new Sequelize({ dialect: "postgres" });
const id = () => ({ type: DataTypes.INTEGER, primaryKey: true });
Author.init({ id: id(), name: DataTypes.STRING, hash: DataTypes.STRING }, { sequelize, timestamps: false });
Book.init({ id: id(), title: DataTypes.STRING }, { sequelize, timestamps: false });
Author.hasMany(Book, { as: "books" });
const Tags = sequelize.define<Model<{ id: number; label: string }>>(
  "Tag",
  { id: id(), label: DataTypes.STRING, ...{ key: DataTypes.STRING } },
  { timestamps: false },
);

const row = { id: 1, name: "Ann", hash: "SECRET", books: [{ id: 2, title: "Tides" }] };
const load = () => Author.build(row, { include: ["books"] });

@toolbox
class Library {
  /** Directly. */ @tool direct() {
    return load();
  }
  /** Spread. */ @tool spread() {
    return { ...load(), rank: 1 };
  }
  /** Made plain. */ @tool toJson() {
    return load().toJSON();
  }
  /** In a page. */ @tool page() {
    return { rows: [load()], count: 1 };
  }
  /** Narrowed. */ @tool narrow(): Pick<Author, "name"> {
    return load();
  }
  /** Serialized by the method. */ @tool plain() {
    return instanceToPlain(Author.build({ id: 1, name: "Ann", hash: "SECRET" }));
  }
  /** Without a class. */ @tool defined() {
    return Tags.build({ id: 3, label: "new", ...{ key: "SECRET" } });
  }
}

const ann = { id: 1, name: "Ann", books: [{ id: 2, title: "Tides" }] };
expectResults("Sequelize", new Library(), {
  direct: ann,
  spread: { ...ann, rank: 1 },
  toJson: { id: 1, name: "Ann" },
  page: { rows: [ann], count: 1 },
  narrow: { name: "Ann" },
  plain: { id: 1, name: "Ann" },
  defined: { id: 3, label: "new" },
});
