import { Core, VoxlightError } from './core.js';
import { Executor } from './executor.js';
import type * as T from './types.js';

/** WebGPU's default limit, which kernels use in full. */
const WORKGROUP_THREADS = 256;

/**
 * Global illumination for one world, on the page's own device.
 *
 * Each frame, submit the depth pass, then call `update`, `gather` for each view, and `submit`. All
 * other calls only plan work for the next `submit`. What they are given is copied.
 */
export class Gi {
  readonly #executor: Executor;
  #core: Core | undefined;
  #hasTimeBudget: boolean;
  /** On a device with `timestamp-query`, this gets each frame's times, a few frames later. */
  onTimes?: (times: T.PassTimes) => void;

  /** An empty, dark world. The device needs no feature, and only the default limits. */
  static async create(device: GPUDevice, settings: T.Settings = {}): Promise<Gi> {
    if (device.limits.maxComputeInvocationsPerWorkgroup < WORKGROUP_THREADS) {
      throw new VoxlightError("voxlight needs more than WebGPU's compatibility mode");
    }
    const executor = new Executor(device);
    const { maxBufferSize, maxStorageBufferBindingSize } = device.limits;
    try {
      const core = await Core.create(executor);
      core.call('create', { settings, maxBufferBytes: Math.min(maxBufferSize, maxStorageBufferBindingSize) });
      return new Gi(executor, core, settings);
    } catch (error) {
      executor.destroy();
      throw error;
    }
  }

  private constructor(executor: Executor, core: Core, settings: T.Settings) {
    this.#executor = executor;
    this.#core = core;
    executor.onRead = (ticket, bytes) => core.call('deliver', { ticket, bytes });
    executor.onTimes = (times) => {
      core.call('report_time', { milliseconds: [...times.values()].reduce((a, b) => a + b) });
      this.onTimes?.(times);
    };
    this.#hasTimeBudget = Boolean(settings.timeBudget);
  }

  addMesh(mesh: T.Mesh): T.MeshId {
    return this.#call('add_mesh', { mesh });
  }

  /** Replaces a mesh in all its instances. */
  updateMesh(id: T.MeshId, mesh: T.Mesh): void {
    this.#call('update_mesh', { id, mesh });
  }

  /** Frees a mesh that has no instances. */
  removeMesh(id: T.MeshId): void {
    this.#call('remove_mesh', { id });
  }

  /** Keeps an image of bytes for materials to use. */
  addImage(image: T.Image): T.ImageId {
    return this.#call('add_image', { image });
  }

  /** The materials that have the image keep it. */
  removeImage(id: T.ImageId): void {
    this.#call('remove_image', { id });
  }

  addMaterial(material: T.Material): T.MaterialId {
    return this.#call('add_material', { material });
  }

  /** Replaces a material in all its instances. */
  updateMaterial(id: T.MaterialId, material: T.Material): void {
    this.#call('update_material', { id, material });
  }

  /**
   * Shows a texture, such as a frame of video, in place of one of a material's images, until
   * `updateMaterial`. It must read as linear values from 0 to 1, and is read at `submit`.
   */
  copyTexture(id: T.MaterialId, slot: T.TextureSlot, source: GPUTexture): void {
    this.#call('copy_texture', { id, slot, source: this.#import('source', source) });
  }

  /** Frees a material that has no instances. */
  removeMaterial(id: T.MaterialId): void {
    this.#call('remove_material', { id });
  }

  /** Places a mesh in the world. There is no static or dynamic kind: what rests costs nothing. */
  addInstance(mesh: T.MeshId, material: T.MaterialId, transform: T.Matrix): T.InstanceId {
    return this.#call('add_instance', { mesh, material, transform });
  }

  setTransform(id: T.InstanceId, transform: T.Matrix): void {
    this.#call('set_transform', { id, transform });
  }

  /** Skins and morphs an instance, on the GPU. */
  setPose(id: T.InstanceId, pose: T.Pose): void {
    this.#call('set_pose', { id, pose });
  }

  setInstanceControls(id: T.InstanceId, controls: T.InstanceControls): void {
    this.#call('set_instance_controls', { id, controls });
  }

  removeInstance(id: T.InstanceId): void {
    this.#call('remove_instance', { id });
  }

  /** Replaces all lights. Keep their order: each is taken as a change to the one that had its index. */
  setLights(lights: readonly T.Light[]): void {
    this.#call('set_lights', { lights });
  }

  /** Replaces the sky, which starts black. */
  setSky(sky: T.Sky): void {
    this.#call('set_sky', { sky });
  }

  /** Sets the factor on all results. Pass the camera's exposure, so that daylight in lux fits half floats. */
  setExposure(exposure: number): void {
    this.#call('set_exposure', { exposure });
  }

  setControls(controls: T.Controls): void {
    this.#call('set_controls', { controls });
  }

  /** Keeps the scene, and the light too unless the voxels change. */
  setSettings(settings: T.Settings): void {
    this.#call('set_settings', { settings });
    this.#hasTimeBudget = Boolean(settings.timeBudget);
  }

  /** Forgets all light, as after loading another level. */
  reset(): void {
    this.#call('reset');
  }

  /** What one camera keeps from frame to frame. */
  addView(): T.ViewId {
    return this.#call('add_view');
  }

  /** Forgets earlier frames, for a camera cut. */
  resetView(view: T.ViewId): void {
    this.#call('reset_view', { view });
  }

  removeView(view: T.ViewId): void {
    this.#call('remove_view', { view });
  }

  /** Plans one frame's work on the world, with detail finest around each camera. */
  update(viewpoints: readonly T.Viewpoint[]): void {
    this.#call('update', { viewpoints });
  }

  /** Plans the lighting of one view, after `update`. The frame's textures must last until `submit`. */
  gather(view: T.ViewId, frame: T.Frame): void {
    const { depth, normals, motion, sharpen } = frame;
    this.#call('gather', {
      view,
      viewpoint: frame,
      size: depth,
      depth: this.#import('depth', depth),
      normals: normals && this.#import('normals', normals),
      motion: motion && this.#import('motion', motion.texture),
      motionScale: motion?.scale,
      sharpen,
    });
  }

  /** Plans a picture of the voxels into an `rgba16float` texture with `STORAGE_BINDING`, after `update`. */
  drawVoxels(target: GPUTexture, viewpoint: T.Viewpoint, colors: T.VoxelColors = 'albedo'): void {
    this.#call('draw_voxels', { target: this.#import('target', target), size: target, viewpoint, colors });
  }

  /** Whether `submit` can run what has been planned with no kernel to compile. */
  get isCompiled(): boolean {
    this.#call('add_kernels');
    return this.#executor.pipelines.isCompiled;
  }

  /** Compiles the kernels of what has been planned, in the background. Await it before the first `submit`. */
  compile(onProgress?: (share: number) => void): Promise<void> {
    this.#call('add_kernels');
    return this.#executor.pipelines.compile(onProgress);
  }

  /** Submits all that has been planned to the device's queue. */
  submit(): void {
    this.#executor.isTiming = this.#hasTimeBudget || Boolean(this.onTimes);
    this.#call('run');
    this.#executor.endFrame();
  }

  /** A view's results, after `submit`. Ask each frame, since the textures change. */
  lighting(view: T.ViewId): T.Lighting {
    const { diffuse, specular } = this.#call<Record<keyof T.Lighting, number>>('lighting', { view });
    return { diffuse: this.#executor.texture(diffuse), specular: this.#executor.texture(specular) };
  }

  get stats(): T.Stats {
    const stats = this.#call<Record<keyof T.Stats, number>>('stats');
    return { ...stats, isSettled: stats.isSettled !== 0 };
  }

  /** Releases all memory. */
  dispose(): void {
    this.#executor.destroy();
    this.#core = undefined;
  }

  #call<Reply = void>(name: string, parameters?: object): Reply {
    if (!this.#core) throw new VoxlightError('this Gi has been disposed of');
    return this.#core.call(name, parameters);
  }

  #import(name: string, texture: GPUTexture): number {
    if (!(texture instanceof GPUTexture) || texture.sampleCount !== 1) {
      throw new VoxlightError(`${name} must be a GPUTexture with one sample`);
    }
    return this.#executor.import(texture);
  }
}
