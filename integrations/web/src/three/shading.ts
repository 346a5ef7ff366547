import {
  context,
  Fn,
  float,
  If,
  ivec2,
  positionView,
  texture,
  uniform,
  vec2,
  vec4,
  viewportUV,
} from 'three/tsl';
import {
  type Camera,
  type ContextNode,
  type MeshPhysicalMaterial,
  type Node,
  type Texture,
  Vector2,
} from 'three/webgpu';
import type { Lighting } from '../index.js';
import { Output } from './output.js';

const NEIGHBOURS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
/** Depths within this share of each other are taken for one surface. Half floats are good to 0.1%. */
const DEPTH_TOLERANCE = 0.005;

/** Gives stock materials the light, in place of their ambient light and environment. */
export class Shading {
  readonly context: ContextNode<unknown>;
  readonly #diffuse: Output;
  readonly #specular: Output;
  #camera?: Camera;
  readonly #size = uniform(new Vector2(1, 1));
  // Each is a factor and a coverage.
  readonly #diffuseWeights = uniform(new Vector2());
  readonly #specularWeights = uniform(new Vector2());

  /** `surfaces` has the view-space z of what was lit, in its third channel. */
  constructor(device: GPUDevice, surfaces: Texture) {
    this.#diffuse = new Output(device);
    this.#specular = new Output(device);
    const texel = ownTexel(surfaces, this.#size);
    // A mirror draws the scene again in the middle of a frame, with this context and another camera.
    const isOwnView = uniform(0).onObjectUpdate(({ camera }) => Number(camera === this.#camera));
    const light = (output: Output, weights: Node<'vec2'>): Node =>
      Fn(({ material }) => {
        // Glass is not in the prepass, so the light at its pixels is that of what lies behind.
        if ((material as MeshPhysicalMaterial).transmission > 0) return vec4(0);
        return vec4(output.node.load(texel).rgb.mul(weights.x), weights.y).mul(isOwnView);
      })();
    this.context = context({
      indirectDiffuse: light(this.#diffuse, this.#diffuseWeights),
      indirectSpecular: light(this.#specular, this.#specularWeights),
      // With no light, environment or occlusion, three.js would skip lighting altogether.
      ao: float(1),
    });
  }

  show({ diffuse, specular }: Lighting, exposure: number, camera: Camera): void {
    this.#camera = camera;
    this.#diffuse.show(diffuse);
    this.#specular.show(specular);
    this.#size.value.set(diffuse.width, diffuse.height);
    // Materials take an irradiance.
    this.#diffuseWeights.value.set(Math.PI / exposure, 1);
    this.#specularWeights.value.set(1 / exposure, specular ? 1 : 0);
  }

  /** Leaves materials with their own light. Taking the context away would compile them all anew. */
  hide(): void {
    for (const output of [this.#diffuse, this.#specular]) output.show(undefined);
    this.#camera = undefined;
  }

  dispose(): void {
    this.#diffuse.dispose();
    this.#specular.dispose();
  }
}

/**
 * The texel that shows this fragment's surface. Under MSAA the middle of a pixel on an edge may be on
 * another, whose light would outline it.
 */
function ownTexel(surfaces: Texture, size: Node<'vec2'>): Node<'ivec2'> {
  return Fn(() => {
    const middle = viewportUV.mul(size).toVar();
    const depth = positionView.z.toVar();
    const mismatch = (point: Node<'vec2'>): Node<'float'> =>
      texture(surfaces).load(ivec2(point)).z.sub(depth).abs();
    const best = middle.toVar();
    const least = mismatch(middle).toVar();
    If(least.greaterThan(depth.abs().mul(DEPTH_TOLERANCE)), () => {
      for (const [x, y] of NEIGHBOURS) {
        const point = middle.add(vec2(x, y)).clamp(vec2(0), size.sub(0.5)).toVar();
        const candidate = mismatch(point).toVar();
        If(candidate.lessThan(least), () => {
          least.assign(candidate);
          best.assign(point);
        });
      }
    });
    return ivec2(best);
  })();
}
