// class-transformer's decorators leave no trace on a class, so its metadata is read from the copies that are loaded.
// Importing it would load a package that most users lack, and might give another copy than theirs.
import { cached } from "../json/cached.js";

/** The bundler plugins add each bundled copy's storage to this global set. */
const BUNDLED = /* @__PURE__ */ Symbol.for("toolcrib.classTransformer");
const STORAGE_FILE = /[\\/]class-transformer[\\/]cjs[\\/]storage\.js$/;
/** `TransformationType.CLASS_TO_PLAIN`. */
const TO_PLAIN = 1;

interface Metadata {
  readonly target: object;
  readonly propertyName: string;
  readonly options?: { name?: string; groups?: string[]; toClassOnly?: boolean; toPlainOnly?: boolean };
}
type TransformMetadata = Metadata & { transformFn(about: object): unknown };
type TypeMetadata = Metadata & { typeFunction?: ((about?: unknown) => object) | undefined };

/** The part of class-transformer's `MetadataStorage` that is used here. */
export interface MetadataStorage {
  getStrategy(target: object): "excludeAll" | "exposeAll" | "none";
  getExposedMetadatas(target: object): Metadata[];
  getExcludedMetadatas(target: object): Metadata[];
  getExposedProperties(target: object, direction: number): string[];
  getExcludedProperties(target: object, direction: number): string[];
  findExposeMetadata(target: object, name: string): Metadata | undefined;
  findTypeMetadata(target: object, name: string): TypeMetadata | undefined;
  findTransformMetadatas(target: object, name: string, direction: number): TransformMetadata[];
  addExposeMetadata(metadata: Metadata): void;
  addExcludeMetadata(metadata: Metadata): void;
  addTypeMetadata(metadata: TypeMetadata): void;
  addTransformMetadata(metadata: TransformMetadata): void;
  readonly _typeMetadatas: ReadonlyMap<object, ReadonlyMap<string, unknown>>;
  readonly _transformMetadatas: ReadonlyMap<object, ReadonlyMap<string, unknown>>;
}

/** The `@Transform` decorators of one member. */
export interface Transform {
  /** Gives the value that leaves for the member of `owner`. */
  run(value: unknown, owner: object): unknown;
  /** Whether `owner` is an instance of their class, and not only declared as one. */
  appliesTo(owner: object): boolean;
}

/** What a class's decorators say about the plain form of its instances. */
export interface TransformerRules {
  readonly excluded: ReadonlySet<string>;
  /** True with `@Exclude()` on the class: only what is exposed leaves. */
  readonly isClosed: boolean;
  /** Each exposed member, and the name that it leaves under. */
  readonly exposed: ReadonlyMap<string, string>;
  /** The exposed members that leave only for some groups. */
  readonly grouped: ReadonlySet<string>;
  readonly transforms: ReadonlyMap<string, Transform>;
  /** A class with the same decorators, less `transforms`. A copy that they have been applied to names it as its own. */
  standIn(): object;
}

/** The metadata of each loaded copy of class-transformer. */
export function metadataStorages(): MetadataStorage[] {
  const loaded =
    globalThis.process?.getBuiltinModule?.("module")?.createRequire(`${process.cwd()}/`).cache ?? {};
  const required = Object.keys(loaded)
    .filter((file) => STORAGE_FILE.test(file))
    .flatMap(
      (file) => (loaded[file]?.exports as Record<string, MetadataStorage>).defaultMetadataStorage ?? [],
    );
  return [...required, ...((Reflect.get(globalThis, BUNDLED) as Set<MetadataStorage> | undefined) ?? [])];
}

const known = /* @__PURE__ */ new WeakMap<object, TransformerRules | null>();

/** The rules of a class, if it or a base class has any of class-transformer's decorators. */
export function transformerRulesOf(target: unknown): TransformerRules | undefined {
  if (typeof target !== "function" || !target.prototype) return undefined;
  const read = (): TransformerRules | null =>
    metadataStorages().flatMap((storage) => readRules(storage, target) ?? [])[0] ?? null;
  return cached(known, target, read) ?? undefined;
}

/** A class and its base classes. */
export function classChain(target: unknown): { readonly name: string }[] {
  return typeof target === "function" && target.prototype
    ? [target, ...classChain(Reflect.getPrototypeOf(target))]
    : [];
}

function readRules(storage: MetadataStorage, target: { name: string }): TransformerRules | undefined {
  const namesIn = (all: MetadataStorage["_typeMetadatas"]): string[] => [
    ...new Set(classChain(target).flatMap((each) => [...(all.get(each)?.keys() ?? [])])),
  ];
  const [typed, transformed] = [namesIn(storage._typeMetadatas), namesIn(storage._transformMetadatas)];
  const excluded = storage.getExcludedProperties(target, TO_PLAIN);
  const exposed = storage.getExposedProperties(target, TO_PLAIN);
  const isClosed = classChain(target).some((each) => storage.getStrategy(each) === "excludeAll");
  if (!isClosed && [typed, transformed, excluded, exposed].flat().length === 0) return undefined;

  const hasGroups = (metadata: Metadata | undefined): boolean => Boolean(metadata?.options?.groups?.length);
  const transformsOf = (name: string): TransformMetadata[] =>
    storage.findTransformMetadatas(target, name, TO_PLAIN);
  const appliesTo = (owner: object): boolean => classChain(owner.constructor).includes(target);
  const transforms = new Map<string, Transform>();
  for (const key of transformed) {
    const steps = transformsOf(key).filter((step) => !hasGroups(step));
    const run: Transform["run"] = (first, obj) =>
      steps.reduce(
        (value, step) => step.transformFn({ value, key, obj, type: TO_PLAIN, options: {} }),
        first,
      );
    if (steps.length > 0) transforms.set(key, { run, appliesTo });
  }

  function makeStandIn(): object {
    const own = { target: Object.defineProperty(class {}, "name", { value: target.name }) };
    for (const each of storage.getExposedMetadatas(target)) storage.addExposeMetadata({ ...each, ...own });
    for (const each of storage.getExcludedMetadatas(target)) storage.addExcludeMetadata({ ...each, ...own });
    for (const step of transformed.flatMap(transformsOf).filter(hasGroups).reverse())
      storage.addTransformMetadata({ ...step, ...own });
    for (const each of typed.flatMap((name) => storage.findTypeMetadata(target, name) ?? [])) {
      // `@Type` makes class-transformer apply that class's rules to the member, which is a copy too.
      const typeFunction = (about?: unknown): object => {
        const type = each.typeFunction?.(about) ?? Object;
        return transformerRulesOf(type)?.standIn() ?? type;
      };
      storage.addTypeMetadata({ ...each, ...own, typeFunction });
    }
    return own.target;
  }

  let standIn: object | undefined;
  const exposeOf = (name: string): Metadata | undefined => storage.findExposeMetadata(target, name);
  return {
    excluded: new Set(excluded),
    isClosed,
    exposed: new Map(exposed.map((name) => [name, exposeOf(name)?.options?.name ?? name])),
    grouped: new Set(exposed.filter((name) => hasGroups(exposeOf(name)))),
    transforms,
    standIn: () => (standIn ??= makeStandIn()),
  };
}
