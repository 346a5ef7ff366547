import type { PassTimes } from 'voxlight';
import { element } from './notices.js';

/** Sums frames' times. Browsers round timestamps to about 0.1 ms, so only a mean says much. */
export class Tally {
  frames = 0;
  readonly #sums: PassTimes = new Map();

  add(times: PassTimes): void {
    this.frames++;
    for (const [pass, time] of times) this.#sums.set(pass, (this.#sums.get(pass) ?? 0) + time);
  }

  get means(): [string, number][] {
    return [...this.#sums].map(([pass, sum]) => [pass, sum / this.frames]);
  }

  get total(): number {
    return this.means.reduce((sum, [, time]) => sum + time, 0);
  }
}

export function milliseconds(time: number): string {
  return `${time.toFixed(2)} ms`;
}

export function showTimes(tally: Tally): void {
  const table = element<HTMLTableElement>('#times');
  table.replaceChildren();
  element('#total').textContent = milliseconds(tally.total);
  for (const [pass, time] of tally.means) {
    const row = table.insertRow();
    for (const text of [pass, milliseconds(time)]) row.insertCell().textContent = text;
  }
}
