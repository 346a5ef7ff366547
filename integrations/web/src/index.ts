export { VoxlightError } from './core.js';
export { Gi } from './gi.js';
export type * from './types.js';
