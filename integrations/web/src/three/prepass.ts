import {
  metalness,
  mrt,
  normalWorld,
  positionView,
  roughness,
  select,
  specularF90,
  vec4,
  velocity,
} from 'three/tsl';
import {
  type Camera,
  DepthTexture,
  FloatType,
  HalfFloatType,
  Lighting,
  Matrix4,
  NearestFilter,
  type Renderer,
  RendererUtils,
  RenderTarget,
  type Scene,
  type Texture,
  type Vector2,
} from 'three/webgpu';
import type { Frame } from '../index.js';
import { drawInto, gpuTexture } from './renderer.js';

/** Draws the depth, normals and motion of a scene's opaque, lit surfaces, with their own materials. */
export class Prepass {
  readonly #depth = new DepthTexture(1, 1, FloatType);
  readonly #target = new RenderTarget(1, 1, {
    count: 2,
    type: HalfFloatType,
    minFilter: NearestFilter,
    magFilter: NearestFilter,
    depthTexture: this.#depth,
  });
  readonly #unlit = Object.assign(new Lighting(), { enabled: false });
  // Materials with no microfacet lobe leave both properties at 0.
  readonly #outputs = mrt({
    normals: vec4(normalWorld, select(specularF90.add(metalness).greaterThan(0), roughness, -1)),
    motion: vec4(velocity, positionView.z, 1),
  }).setClearColor('normals', 0, -1);

  constructor() {
    [this.#target.textures[0].name, this.#target.textures[1].name] = ['normals', 'motion'];
  }

  /** Has each pixel's view-space z in its third channel. */
  get surfaces(): Texture {
    return this.#target.textures[1];
  }

  draw(renderer: Renderer, scene: Scene, camera: Camera, { width, height }: Vector2): Frame {
    const { lighting } = renderer;
    const state = RendererUtils.resetSceneState(scene, {} as RendererUtils.SceneState);
    this.#target.setSize(width, height);
    try {
      renderer.lighting = this.#unlit;
      drawInto(renderer, this.#target, () => {
        renderer.transparent = false;
        renderer.setRenderObjectFunction((...drawn) => {
          const [, , , , material] = drawn;
          if ('emissive' in material) renderer.renderObject(...drawn);
        });
        renderer.setMRT(this.#outputs).render(scene, camera);
      });
    } finally {
      renderer.lighting = lighting;
      RendererUtils.restoreSceneState(scene, state);
    }
    const [depth, normals, motion] = [this.#depth, ...this.#target.textures].map((texture) =>
      gpuTexture(renderer, texture),
    );
    return {
      depth,
      normals,
      // Velocity runs from the last frame to this one, in device coordinates.
      motion: { texture: motion, scale: [-width / 2, height / 2] },
      // Unlike `matrixWorld`, the view matrix has no scale.
      worldFromView: new Matrix4().copy(camera.matrixWorldInverse).invert().elements,
      clipFromView: camera.projectionMatrix.elements,
    };
  }

  dispose(): void {
    this.#target.dispose();
    this.#unlit.dispose();
  }
}
