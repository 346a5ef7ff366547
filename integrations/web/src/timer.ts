import type { PassTimes } from './types.js';

/** Later passes of a frame are not timed. */
const MOST_PASSES = 256;
const BYTES = 2 * MOST_PASSES * BigUint64Array.BYTES_PER_ELEMENT;

/** Times a frame's passes, on a device with `timestamp-query`. */
export class Timer {
  readonly #queries: GPUQuerySet;
  readonly #resolved: GPUBuffer;
  readonly #labels: string[] = [];

  constructor(device: GPUDevice) {
    const label = 'voxlight timestamps';
    this.#queries = device.createQuerySet({ label, type: 'timestamp', count: 2 * MOST_PASSES });
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.#resolved = device.createBuffer({ label, size: BYTES, usage });
  }

  /** What the next pass should write. */
  writes(label: string): GPUComputePassTimestampWrites | undefined {
    if (this.#labels.length === MOST_PASSES) return undefined;
    const first = 2 * (this.#labels.push(label) - 1);
    return { querySet: this.#queries, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 };
  }

  /** Ends a frame. If it had passes, their times are `decode` of the bytes that `buffer` will hold. */
  resolve(
    encoder: () => GPUCommandEncoder,
  ): { buffer: GPUBuffer; decode: (bytes: ArrayBuffer) => PassTimes } | undefined {
    const labels = this.#labels.splice(0);
    if (labels.length === 0) return undefined;
    encoder().resolveQuerySet(this.#queries, 0, 2 * labels.length, this.#resolved, 0);
    return { buffer: this.#resolved, decode: (bytes) => sumByLabel(labels, new BigUint64Array(bytes)) };
  }

  destroy(): void {
    this.#queries.destroy();
    this.#resolved.destroy();
  }
}

function sumByLabel(labels: string[], nanoseconds: BigUint64Array): PassTimes {
  const times: PassTimes = new Map();
  labels.forEach((label, index) => {
    // A GPU's clock may be reset between the two.
    const taken = Math.max(Number(nanoseconds[2 * index + 1] - nanoseconds[2 * index]), 0);
    times.set(label, (times.get(label) ?? 0) + taken / 1e6);
  });
  return times;
}
