import type { DiskStore } from "./disk-store.js";
import { hashOf } from "./hash.js";
import { isInstalledInput, isUnchanged, type Input } from "./input.js";

/** For each group of inputs, the earliest `performance.now()` of a check that can still be trusted. */
export interface Freshness {
  readonly project: number;
  readonly installed: number;
}

interface Snapshot {
  readonly inputs: readonly Input[];
  readonly group: keyof Freshness;
  /** When the inputs were last found unchanged. */
  checkedAt: number;
}

/**
 * Lists of inputs, stored under the hash of their content. The files of a project share them,
 * so that the thousands of inputs of a program are stored and checked once, not once for each file.
 */
export class Snapshots {
  readonly #loaded = new Map<string, Snapshot>();
  /** When each snapshot was found stale. A reverted edit can make it current again. */
  readonly #staleAt = new Map<string, number>();

  constructor(private readonly store: DiskStore) {}

  /** Stores inputs that were current at `checkedAt`, and returns the ids of their snapshots. */
  save(inputs: readonly Input[], checkedAt: number): string[] {
    const groups = [inputs.filter((input) => !isInstalledInput(input)), inputs.filter(isInstalledInput)];
    return groups
      .filter((group) => group.length > 0)
      .map((members) => {
        const id = hashOf(JSON.stringify(members));
        this.store.write(`snapshot ${id}`, members);
        this.#loaded.set(id, { inputs: members, group: groupOf(members), checkedAt });
        this.#staleAt.delete(id);
        return id;
      });
  }

  /** Whether all of these snapshots exist and match the file system. */
  areCurrent(ids: readonly string[], freshness: Freshness): boolean {
    return ids.every((id) => this.#isCurrent(id, freshness));
  }

  /** The inputs of snapshots that were just saved or found current. */
  inputsOf(ids: readonly string[]): Input[] {
    return ids.flatMap((id) => this.#load(id)?.inputs ?? []);
  }

  #isCurrent(id: string, freshness: Freshness): boolean {
    if ((this.#staleAt.get(id) ?? -Infinity) >= freshness.installed) return false;
    const snapshot = this.#load(id);
    if (!snapshot) return false;
    if (snapshot.checkedAt >= freshness[snapshot.group]) return true;
    snapshot.checkedAt = performance.now();
    if (snapshot.inputs.every(isUnchanged)) return true;
    this.#loaded.delete(id);
    this.#staleAt.set(id, snapshot.checkedAt);
    return false;
  }

  #load(id: string): Snapshot | undefined {
    if (!this.#loaded.has(id)) {
      const inputs = this.store.read<Input[]>(`snapshot ${id}`);
      if (inputs) this.#loaded.set(id, { inputs, group: groupOf(inputs), checkedAt: -Infinity });
    }
    return this.#loaded.get(id);
  }
}

function groupOf(inputs: readonly Input[]): keyof Freshness {
  return inputs.every(isInstalledInput) ? "installed" : "project";
}
