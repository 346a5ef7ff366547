import { context } from 'three/tsl';
import {
  type Camera,
  type ContextNode,
  type Layers,
  type NodeFrame,
  PassNode,
  type Renderer,
  type Scene,
  Vector2,
  Vector4,
} from 'three/webgpu';
import { type Frame, Gi, type Settings, type ViewId, type VoxelColors, VoxlightError } from '../index.js';
import { Follower } from './follower.js';
import { Prepass } from './prepass.js';
import { contentsOf, deviceOf } from './renderer.js';
import { Shading } from './shading.js';
import { VoxelPicture } from './voxel-picture.js';

/**
 * Dynamic global illumination for a three.js scene.
 *
 * ```js
 * const gi = await Voxlight.create(renderer, scene, camera);
 * renderer.setAnimationLoop(() => gi.render());
 * ```
 */
export class Voxlight {
  /** While false, materials have their own ambient light and no time is spent. */
  enabled = true;
  /** The layers whose meshes and lights count. By default they are the camera's. */
  layers?: Layers;
  /** It may be replaced at any time: call `cut` then. */
  camera: Camera;
  /** For `setControls`, `stats` and `onTimes`. The scene's own changes need no call. */
  readonly core: Gi;

  readonly #renderer: Renderer;
  readonly #scene: Scene;
  readonly #view: ViewId;
  readonly #follower: Follower;
  readonly #prepass = new Prepass();
  readonly #shading: Shading;
  readonly #voxels: VoxelPicture;
  #merged?: { outer: ContextNode<unknown>; version: number; context: ContextNode<unknown> };
  #state: 'cold' | 'compiling' | 'compiled' | 'lit' = 'cold';
  #progress = 0;

  /** Fails with a `VoxlightError` if the renderer has fallen back to WebGL. */
  static async create(
    renderer: Renderer,
    scene: Scene,
    camera: Camera,
    settings?: Settings,
  ): Promise<Voxlight> {
    await renderer.init();
    if (renderer.logarithmicDepthBuffer) {
      throw new VoxlightError('voxlight cannot read logarithmic depth: use reversedDepthBuffer');
    }
    return new Voxlight(await Gi.create(deviceOf(renderer), settings), renderer, scene, camera);
  }

  private constructor(core: Gi, renderer: Renderer, scene: Scene, camera: Camera) {
    this.core = core;
    this.camera = camera;
    this.#renderer = renderer;
    this.#scene = scene;
    this.#view = core.addView();
    this.#follower = new Follower(core, renderer);
    this.#shading = new Shading(deviceOf(renderer), this.#prepass.surfaces);
    this.#voxels = new VoxelPicture(deviceOf(renderer));
  }

  /** The share of the start-up that is done. It runs in the background, and at 1 the scene is lit. */
  get progress(): number {
    return this.#state === 'lit' ? 1 : Math.min(this.#progress, 0.99);
  }

  /** Call it in place of `renderer.render(scene, camera)`. */
  render(): void {
    const renderer = this.#renderer;
    const outer = renderer.contextNode;
    this.#light(viewportSize(renderer));
    if (this.#merged?.outer !== outer || this.#merged.version !== outer.version) {
      const merged = context({ ...contentsOf(this.#shading.context), ...contentsOf(outer) });
      this.#merged = { outer, version: outer.version, context: merged };
    }
    renderer.contextNode = this.#merged.context;
    try {
      renderer.render(this.#scene, this.camera);
    } finally {
      renderer.contextNode = outer;
    }
  }

  /** Use it in place of `pass(scene, camera)`, in a `RenderPipeline`. */
  pass(options?: ConstructorParameters<typeof PassNode>[3]): PassNode {
    const pass = new PassNode(PassNode.COLOR, this.#scene, this.camera, options);
    const draw = pass.updateBefore.bind(pass);
    pass.contextNode = this.#shading.context;
    pass.updateBefore = (frame: NodeFrame) => {
      pass.camera = this.camera;
      this.#light(
        this.#renderer.getDrawingBufferSize(new Vector2()).multiplyScalar(pass.getResolutionScale()),
      );
      return draw(frame);
    };
    return pass;
  }

  /** Call it in place of `render`, to see what lighting takes the scene to be. */
  renderVoxels(colors?: VoxelColors): void {
    this.#light(viewportSize(this.#renderer), (frame) =>
      this.core.drawVoxels(this.#voxels.target(frame.depth), frame, colors),
    );
    this.#voxels.render(this.#renderer, colors === 'radiance');
  }

  /** Forgets earlier frames, after the camera has jumped. */
  cut(): void {
    this.core.resetView(this.#view);
  }

  /** Forgets all light, as after loading another level. */
  reset(): void {
    this.core.reset();
    this.#restart();
  }

  /** Replaces the settings. Those that are left out return to their defaults. */
  configure(settings: Settings): void {
    this.core.setSettings(settings);
    this.#restart();
  }

  /** Releases all memory. Draw with the renderer alone from then on. */
  dispose(): void {
    const parts = [this.#follower, this.#prepass, this.#shading, this.#voxels, this.core];
    for (const part of parts) part.dispose();
  }

  /**
   * The first frame's plan waits while its kernels compile, and materials keep their own light.
   * Nothing is drawn into the prepass meanwhile, so the textures that the plan names last.
   */
  #light(size: Vector2, planMore?: (frame: Frame) => void): void {
    const { core } = this;
    if (this.#state === 'compiled') {
      core.submit();
      this.#state = 'lit';
    }
    this.#shading.hide();
    size.floor();
    if (!this.enabled || this.#state === 'compiling' || size.x * size.y === 0) return;

    const frame = this.#prepass.draw(this.#renderer, this.#scene, this.camera, size);
    this.#follower.follow(this.#scene, this.layers ?? this.camera.layers);
    if (this.#state === 'cold' && this.#follower.isIncomplete) return;

    // A fade to black must not take the results out of range.
    const exposure = this.#renderer.toneMappingExposure || 1;
    core.setExposure(exposure);
    core.update([frame]);
    core.gather(this.#view, frame);
    planMore?.(frame);
    if (this.#state === 'cold' && !core.isCompiled) {
      this.#compile();
      return;
    }
    core.submit();
    this.#state = 'lit';
    this.#shading.show(core.lighting(this.#view), exposure, this.camera);
  }

  /** Has any kernels that the next frame lacks compiled in the background. */
  #restart(): void {
    if (this.#state !== 'lit') return;
    this.#state = 'cold';
    this.#progress = 0;
  }

  async #compile(): Promise<void> {
    this.#state = 'compiling';
    await this.core.compile((share) => {
      this.#progress = share;
    });
    this.#state = 'compiled';
  }
}

function viewportSize(renderer: Renderer): Vector2 {
  const { width, height } =
    renderer.getRenderTarget()?.viewport ??
    renderer.getViewport(new Vector4()).multiplyScalar(renderer.getPixelRatio());
  return new Vector2(width, height);
}
