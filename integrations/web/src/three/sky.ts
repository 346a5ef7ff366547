import { cos, float, PI, pmremTexture, sin, uniform, uv, vec3, vec4 } from 'three/tsl';
import {
  FloatType,
  type HemisphereLight,
  type Light,
  Matrix4,
  type Node,
  type Renderer,
  type Scene,
  type Texture,
  type TextureNode,
  Vector3,
} from 'three/webgpu';
import type { Gi, Image } from '../index.js';
import { isSame, type Stamp } from './changes.js';
import { positionOf } from './lights.js';
import { Fill } from './renderer.js';

/** Mirrors show this much of an environment. */
const ENVIRONMENT_SIZE = { width: 512, height: 256 };
const BLACK: Image = { width: 64, height: 32, data: new Float32Array(4 * 64 * 32) };

/** Light from everywhere: one radiance on the side that `up` points to, and another opposite. */
interface Halves {
  up: Vector3;
  above: number[];
  below: number[];
}

/** The scene's environment and its ambient and hemisphere lights, as one sky. */
export class Sky {
  readonly #gi: Gi;
  readonly #renderer: Renderer;
  readonly #rotation = uniform(new Matrix4());
  #source?: { environment: Texture | Node; fill: Fill };
  #copy?: Image;
  #copyStamp?: Stamp;
  #isReading = false;
  #stamp?: Stamp;

  constructor(gi: Gi, renderer: Renderer) {
    this.#gi = gi;
    this.#renderer = renderer;
  }

  /** Whether the environment's first copy has yet to arrive. */
  get isAwaited(): boolean {
    return this.#isReading && !this.#copy;
  }

  follow(scene: Scene, lights: readonly Light[]): void {
    const base = (this.#followEnvironment(scene) && this.#copy) || BLACK;
    const halves = lights.flatMap(halvesOf);
    const stamp = [
      base,
      scene.environmentIntensity,
      ...halves.flatMap(({ up, above, below }) => [...up, ...above, ...below]),
    ];
    if (isSame(this.#stamp, stamp)) return;
    this.#stamp = stamp;
    this.#gi.setSky(sum(base, scene.environmentIntensity, halves));
  }

  dispose(): void {
    this.#source?.fill.material.dispose();
  }

  /** Starts a new copy if one is due, and tells whether there is an environment. */
  #followEnvironment(scene: Scene): boolean {
    const node = scene.environmentNode;
    const environment =
      node && 'isTextureNode' in node ? (node as unknown as TextureNode).value : (node ?? scene.environment);
    if (!environment) return false;
    const { x, y, z, order } = scene.environmentRotation;
    const stamp = [environment, environment.version, (environment as Texture).pmremVersion, x, y, z, order];
    if (this.#isReading || isSame(this.#copyStamp, stamp)) return true;
    if (this.#source?.environment !== environment) {
      this.dispose();
      this.#source = { environment, fill: new Fill(this.#equirectangular(environment)) };
    }
    this.#copyStamp = stamp;
    this.#isReading = true;
    this.#rotation.value.makeRotationFromEuler(scene.environmentRotation).transpose();
    const { width, height } = ENVIRONMENT_SIZE;
    this.#source.fill.read(this.#renderer, width, height, { type: FloatType }).then((data) => {
      this.#copy = { width, height, data };
      this.#isReading = false;
    });
    return true;
  }

  /** Reads the environment as three.js's materials do, for a smooth mirror. */
  #equirectangular(environment: Texture | Node): Node {
    const [heading, polar] = [uv().x.sub(0.5).mul(PI).mul(2), uv().y.mul(PI)];
    const direction = vec3(sin(polar).mul(sin(heading)), cos(polar), sin(polar).mul(cos(heading)).negate());
    const turned = this.#rotation.mul(vec4(direction, 0)).xyz;
    const radiance = ('isTexture' in environment ? pmremTexture(environment) : environment) as Node<'vec3'>;
    return vec4(vec3(radiance.context({ getUV: () => turned, getTextureLevel: () => float(0) })), 1);
  }
}

/** These lights' intensities are irradiances. */
function halvesOf(light: Light): Halves[] {
  if (!('isAmbientLight' in light || 'isHemisphereLight' in light)) return [];
  const { color, groundColor = color } = light as Light & Partial<HemisphereLight>;
  const [above, below] = [color, groundColor].map((it) =>
    it.toArray().map((channel) => (channel * light.intensity) / Math.PI),
  );
  return [{ up: positionOf(light), above, below }];
}

function sum({ width, height, data: base }: Image, factor: number, halves: readonly Halves[]): Image {
  const data = Float32Array.from(base).map((channel) => channel * factor);
  const direction = new Vector3();
  for (const { up, above, below } of halves) {
    for (let texel = 0; texel < width * height; texel++) {
      const [u, v] = [((texel % width) + 0.5) / width, (Math.floor(texel / width) + 0.5) / height];
      const radiance =
        direction.setFromSphericalCoords(1, Math.PI * v, -2 * Math.PI * u).dot(up) > 0 ? above : below;
      for (let c = 0; c < 3; c++) data[4 * texel + c] += radiance[c];
    }
  }
  return { width, height, data };
}
