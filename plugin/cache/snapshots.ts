import type { DiskStore } from "./disk-store.js";
import type { Freshness } from "./freshness.js";
import { hashOf } from "./hash.js";
import { isInstalledInput, type Input } from "./input.js";

/** The id of the newest snapshot of each group. */
export type SnapshotIds = { readonly [Group in keyof Freshness]?: string | undefined };

/** Some inputs, and the snapshot of all that were read before them. */
interface Snapshot {
  readonly inputs: readonly Input[];
  readonly earlier: string | undefined;
}

const GROUPS = ["project", "installed"] as const;

/**
 * Chains of inputs, stored under the hash of their content. The files of a project share them,
 * so that the thousands of inputs of a program are stored and checked once, not once for each file.
 */
export class Snapshots {
  readonly #loaded = new Map<string, Snapshot>();
  /** When each snapshot, and all before it, were last found unchanged. */
  readonly #currentAt = new Map<string, number>();
  /** When each snapshot was found stale. A reverted edit can make it current again. */
  readonly #staleAt = new Map<string, number>();

  constructor(
    private readonly store: DiskStore,
    private readonly stillHolds: (input: Input) => boolean,
  ) {}

  /** Adds inputs that were current at `checkedAt` to the chains that end in `earlier`. */
  save(earlier: SnapshotIds, inputs: readonly Input[], checkedAt: number): SnapshotIds {
    const extend = (last: string | undefined, added: Input[]): string | undefined => {
      if (added.length === 0) return last;
      const snapshot: Snapshot = { inputs: added, earlier: last };
      const id = hashOf(JSON.stringify(snapshot));
      this.store.write(`snapshot ${id}`, snapshot);
      this.#loaded.set(id, snapshot);
      this.#currentAt.set(id, Math.min(checkedAt, this.#checkedAt(last)));
      this.#staleAt.delete(id);
      return id;
    };
    const own = inputs.filter((input) => !isInstalledInput(input));
    return {
      project: extend(earlier.project, own),
      installed: extend(earlier.installed, inputs.filter(isInstalledInput)),
    };
  }

  /** Whether these snapshots, and all before them, exist and match the file system. */
  areCurrent(ids: SnapshotIds, freshness: Freshness): boolean {
    return GROUPS.every((group) => this.#isCurrent(ids[group], freshness[group], freshness.installed));
  }

  /** The inputs of snapshots that were just saved or found current. */
  inputsOf(ids: SnapshotIds): Input[] {
    const lists: (readonly Input[])[] = [];
    for (const group of GROUPS) {
      for (let each = this.#load(ids[group]); each; each = this.#load(each.earlier)) lists.push(each.inputs);
    }
    return lists.flat();
  }

  #isCurrent(last: string | undefined, since: number, staleSince: number): boolean {
    const now = performance.now();
    const checked: string[] = [];
    let id = last;
    while (id !== undefined && this.#checkedAt(id) < since) {
      if ((this.#staleAt.get(id) ?? -Infinity) >= staleSince) return false;
      const snapshot = this.#load(id);
      checked.push(id);
      if (!snapshot?.inputs.every(this.stillHolds)) {
        for (const each of checked) this.#markStale(each, now);
        return false;
      }
      id = snapshot.earlier;
    }
    for (const each of checked) this.#currentAt.set(each, Math.min(now, this.#checkedAt(id)));
    return true;
  }

  #markStale(id: string, now: number): void {
    this.#loaded.delete(id);
    this.#currentAt.delete(id);
    this.#staleAt.set(id, now);
  }

  #checkedAt(id: string | undefined): number {
    return id === undefined ? Infinity : (this.#currentAt.get(id) ?? -Infinity);
  }

  #load(id: string | undefined): Snapshot | undefined {
    if (id === undefined) return undefined;
    const snapshot = this.#loaded.get(id) ?? this.store.read<Snapshot>(`snapshot ${id}`);
    if (snapshot) this.#loaded.set(id, snapshot);
    return snapshot;
  }
}
