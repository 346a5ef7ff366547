export { Voxlight } from './voxlight.js';
