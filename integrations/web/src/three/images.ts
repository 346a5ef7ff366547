import { float, texture, uv, vec4 } from 'three/tsl';
import { NoColorSpace, type Node, type Renderer, SRGBColorSpace, type Texture } from 'three/webgpu';
import type { Gi, ImageId } from '../index.js';
import { Cache, isSame, KEPT_FRAMES, type Stamp } from './changes.js';
import { Fill } from './renderer.js';

/** Voxels are far coarser than this. */
const MAX_SIDE = 256;

/** Up to two textures, of which one is there. */
export type Sources = [Texture | null, Texture | null];

/** How each of the core's images is made from three.js's maps. A missing map reads as white. */
const RECIPES = {
  color: {
    colorSpace: SRGBColorSpace,
    mix: (map: Node<'vec4'>, alpha: Node<'vec4'>) => vec4(map.rgb, map.a.mul(alpha.g)),
  },
  values: {
    colorSpace: NoColorSpace,
    mix: (map: Node<'vec4'>, metalness: Node<'vec4'>) => vec4(map.rg, metalness.b, 1),
  },
};
export type Recipe = keyof typeof RECIPES;

interface Entry {
  readonly fill: Fill;
  id?: ImageId;
  stamp?: Stamp;
  isReading?: boolean;
  isReleased?: boolean;
}

/** Small copies of the textures that are in use. Each arrives a few frames after it is asked for. */
export class Images {
  /** Whether something has asked for an image whose first copy has not arrived. */
  isAwaited = false;
  readonly #gi: Gi;
  readonly #renderer: Renderer;
  readonly #cache = new Cache<string, Entry>(KEPT_FRAMES, (entry) => {
    entry.isReleased = true;
    entry.fill.material.dispose();
    if (entry.id) this.#gi.removeImage(entry.id);
  });

  constructor(gi: Gi, renderer: Renderer) {
    this.#gi = gi;
    this.#renderer = renderer;
  }

  get(recipe: Recipe, sources: Sources): ImageId | undefined {
    const read = (source: Texture | null): Node<'vec4'> => (source ? texture(source, uv()) : vec4(float(1)));
    const { id } = this.#cache.get(
      `${recipe} ${sources[0]?.id} ${sources[1]?.id}`,
      () => ({ fill: new Fill(RECIPES[recipe].mix(read(sources[0]), read(sources[1]))) }),
      (entry) => {
        // Nothing tells when a render target has been drawn to.
        const stamp = sources.map((source) => (source?.isRenderTargetTexture ? {} : source?.version));
        if (entry.isReading || isSame(entry.stamp, stamp)) return;
        entry.stamp = stamp;
        this.#copy(entry, recipe, sources);
      },
    );
    this.isAwaited ||= !id;
    return id;
  }

  endFrame(): void {
    this.#cache.endFrame();
  }

  dispose(): void {
    this.#cache.clear();
  }

  #copy(entry: Entry, recipe: Recipe, sources: Sources): void {
    const side = (name: 'width' | 'height'): number =>
      Math.min(Math.max(...sources.map((source) => source?.[name] || 1)), MAX_SIDE);
    const [width, height] = [side('width'), side('height')];
    entry.isReading = true;
    entry.fill
      .read(this.#renderer, width, height, { colorSpace: RECIPES[recipe].colorSpace })
      .then((data) => {
        if (entry.isReleased) return;
        if (entry.id) this.#gi.removeImage(entry.id);
        entry.id = this.#gi.addImage({ width, height, data });
        entry.isReading = false;
      });
  }
}
