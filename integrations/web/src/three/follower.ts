import type { Layers, Light, Mesh, Renderer, Scene } from 'three/webgpu';
import type { Gi } from '../index.js';
import { attempt } from './changes.js';
import { Images } from './images.js';
import { Instances } from './instances.js';
import { describeLight } from './lights.js';
import { Materials } from './materials.js';
import { Meshes } from './meshes.js';
import { Sky } from './sky.js';

/** Keeps a `Gi`'s world like a scene. */
export class Follower {
  readonly #gi: Gi;
  readonly #images: Images;
  readonly #materials: Materials;
  readonly #meshes: Meshes;
  readonly #instances: Instances;
  readonly #sky: Sky;

  constructor(gi: Gi, renderer: Renderer) {
    this.#gi = gi;
    this.#images = new Images(gi, renderer);
    this.#materials = new Materials(gi, this.#images);
    this.#meshes = new Meshes(gi);
    this.#instances = new Instances(gi, this.#meshes, this.#materials);
    this.#sky = new Sky(gi, renderer);
  }

  /** Whether part of the scene is left out until a copy of its texture arrives. */
  get isIncomplete(): boolean {
    return this.#images.isAwaited || this.#sky.isAwaited;
  }

  /** The scene's world matrices must be up to date. */
  follow(scene: Scene, layers: Layers): void {
    const lights: Light[] = [];
    this.#images.isAwaited = false;
    scene.traverseVisible((object) => {
      if (!object.layers.test(layers)) return;
      if ('isMesh' in object) this.#instances.follow(object as Mesh);
      if ('isLight' in object) lights.push(object as Light);
    });
    attempt(scene, () => this.#gi.setLights(lights.flatMap((light) => describeLight(light) ?? [])));
    this.#sky.follow(scene, lights);
    // Each goes before what it uses.
    for (const cache of [this.#instances, this.#meshes, this.#materials, this.#images]) cache.endFrame();
  }

  dispose(): void {
    this.#images.dispose();
    this.#sky.dispose();
  }
}
