import {
  ClampToEdgeWrapping,
  Color,
  FrontSide,
  type MeshPhysicalMaterial,
  MirroredRepeatWrapping,
  NearestFilter,
  NormalBlending,
  RepeatWrapping,
  type Material as ThreeMaterial,
  type Texture as ThreeTexture,
} from 'three/webgpu';
import type { Gi, Material, MaterialId, Texture } from '../index.js';
import { attempt, Cache, isSame, KEPT_FRAMES, type Stamp } from './changes.js';
import type { Images, Recipe } from './images.js';

/** Standard, physical, Lambert, Phong and toon materials, and their node twins, each have some of these. */
type LitMaterial = ThreeMaterial &
  Pick<MeshPhysicalMaterial, 'color' | 'emissive' | 'emissiveIntensity'> &
  Partial<MeshPhysicalMaterial>;

const WRAPS = {
  [RepeatWrapping]: 'repeat',
  [ClampToEdgeWrapping]: 'clamp-to-edge',
  [MirroredRepeatWrapping]: 'mirror-repeat',
} as const;

const WHITE = 0xffffff;

/** Unlit materials are for helpers, sky domes and bulbs, which should not block light. */
export function isLit(material: ThreeMaterial | undefined): material is LitMaterial {
  const { emissive, wireframe, visible, transparent, blending } = (material ?? {}) as Partial<LitMaterial>;
  return Boolean(emissive && visible && !wireframe && (!transparent || blending === NormalBlending));
}

/** An instance's colour as sRGB, rounded to 16 steps a channel so that instances share materials. */
export function tintOf(color: Color): number {
  const hex = color.getHex();
  return [16, 8, 0].reduce(
    (tint, shift) => tint | ((17 * Math.round(((hex >> shift) & 255) / 17)) << shift),
    0,
  );
}

/** The materials that are in use. */
export class Materials {
  readonly #gi: Gi;
  readonly #images: Images;
  readonly #cache: Cache<ThreeMaterial | string, { id?: MaterialId; stamp?: Stamp }>;

  constructor(gi: Gi, images: Images) {
    this.#gi = gi;
    this.#images = images;
    this.#cache = new Cache(KEPT_FRAMES, ({ id }) => id && gi.removeMaterial(id));
  }

  /** Undefined until its images have arrived: without them it would be too bright. */
  get(source: LitMaterial, tint = WHITE): MaterialId | undefined {
    return this.#cache.get(
      tint === WHITE ? source : `${source.uuid} ${tint}`,
      () => ({}),
      (entry) => {
        const material = this.#describe(source, tint);
        if (!material) return;
        const stamp = leaves(material);
        if (isSame(entry.stamp, stamp)) return;
        entry.stamp = stamp;
        attempt(source, () => {
          if (entry.id) this.#gi.updateMaterial(entry.id, material);
          else entry.id = this.#gi.addMaterial(material);
        });
      },
    ).id;
  }

  endFrame(): void {
    this.#cache.endFrame();
  }

  #describe(source: LitMaterial, tint: number): Material | undefined {
    let isComplete = true;
    const texture = (
      recipe: Recipe,
      first?: ThreeTexture | null,
      second?: ThreeTexture | null,
    ): Texture | undefined => {
      const [a, b] = [first, second].map((map) => (map && hasLoaded(map) ? map : null));
      const map = a ?? b;
      if (!map) return undefined;
      const image = this.#images.get(recipe, [a, b]);
      isComplete &&= Boolean(image);
      if (map.matrixAutoUpdate) map.updateMatrix();
      return (
        image && {
          image,
          wrapU: WRAPS[map.wrapS],
          wrapV: WRAPS[map.wrapT],
          filter: map.magFilter === NearestFilter ? 'nearest' : 'linear',
          transform: map.matrix.elements,
          secondUvs: map.channel === 1,
        }
      );
    };
    const material: Material = {
      baseColor: [...new Color(tint).multiply(source.color), source.opacity],
      baseColorTexture: texture('color', source.map, source.alphaMap),
      emission: source.emissive.toArray().map((channel) => channel * source.emissiveIntensity),
      emissionTexture: texture('color', source.emissiveMap),
      metallic: source.metalness,
      roughness: source.roughness,
      metallicRoughnessTexture: texture('values', source.roughnessMap, source.metalnessMap),
      specular: source.roughness === undefined ? 0 : source.specularIntensity,
      transmission: source.transmission,
      transmissionTexture: texture('values', source.transmissionMap),
      alphaCutoff: source.alphaTest || undefined,
      blends: source.transparent || source.alphaHash,
      doubleSided: source.side !== FrontSide,
    };
    return isComplete ? material : undefined;
  }
}

function hasLoaded(map: ThreeTexture): boolean {
  return map.version > 0 || map.isRenderTargetTexture;
}

function leaves(value: unknown, found: unknown[] = []): unknown[] {
  if (typeof value !== 'object' || !value) found.push(value);
  else for (const child of Array.isArray(value) ? value : Object.values(value)) leaves(child, found);
  return found;
}
