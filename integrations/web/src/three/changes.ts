// three.js does not announce changes, so each frame is compared with the last.

import { VoxlightError } from '../index.js';

/** The values on which something depends. */
export type Stamp = readonly unknown[];

export function isSame(a: ArrayLike<unknown> | undefined, b: ArrayLike<unknown>): boolean {
  if (a?.length !== b.length) return false;
  for (let i = 0; i < b.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}

/** Entries that are released once they have not been asked for in a number of frames. */
export class Cache<Key, Entry> {
  readonly #entries = new Map<Key, { entry: Entry; frame: number }>();
  readonly #idleFrames: number;
  readonly #release: (entry: Entry) => void;
  #frame = 0;

  constructor(idleFrames: number, release: (entry: Entry) => void) {
    this.#idleFrames = idleFrames;
    this.#release = release;
  }

  /** The entry for `key`, made if need be. `refresh` is called on it once a frame. */
  get(key: Key, make: () => Entry, refresh?: (entry: Entry) => void): Entry {
    let known = this.#entries.get(key);
    if (!known) {
      known = { entry: make(), frame: -1 };
      this.#entries.set(key, known);
    }
    if (known.frame !== this.#frame) {
      known.frame = this.#frame;
      refresh?.(known.entry);
    }
    return known.entry;
  }

  endFrame(): void {
    for (const [key, { entry, frame }] of this.#entries) {
      if (this.#frame - frame <= this.#idleFrames) continue;
      this.#entries.delete(key);
      this.#release(entry);
    }
    this.#frame++;
  }

  clear(): void {
    for (const { entry } of this.#entries.values()) this.#release(entry);
    this.#entries.clear();
  }
}

/** What blinks, or switches its level of detail, need not be uploaded again. */
export const KEPT_FRAMES = 120;

const reported = new WeakSet<object>();

/** One faulty thing should not stop the picture: what the core refuses is logged once, and skipped. */
export function attempt<Result>(
  subject: { name: string; type: string },
  call: () => Result,
): Result | undefined {
  try {
    return call();
  } catch (error) {
    if (!(error instanceof VoxlightError)) throw error;
    if (!reported.has(subject))
      console.warn(`voxlight cannot follow the ${subject.type} "${subject.name}": ${error.message}`);
    reported.add(subject);
    return undefined;
  }
}
