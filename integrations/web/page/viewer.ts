import { NeutralToneMapping, WebGPURenderer } from 'three/webgpu';
import type { Quality, VoxelColors } from 'voxlight';
import { Voxlight } from 'voxlight/three';
import { type Exhibit, Stage } from './stage.js';

/** Draws a stage. */
export class Viewer {
  readonly device: GPUDevice;
  readonly renderer: WebGPURenderer;
  readonly stage: Stage;
  readonly gi: Voxlight;
  /** In stops. */
  exposure = 0;
  /** What to show in place of the picture. */
  voxels?: VoxelColors;
  #quality: Quality;

  /** Undefined where there is no WebGPU. */
  static async create(canvas: HTMLCanvasElement, quality: Quality): Promise<Viewer | undefined> {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
    if (!adapter) return undefined;
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const device = await adapter.requestDevice({
      requiredFeatures: [...adapter.features] as GPUFeatureName[],
      requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
    });
    const renderer = new WebGPURenderer({ canvas, device, antialias: true, reversedDepthBuffer: true });
    renderer.shadowMap.enabled = true;
    renderer.toneMapping = NeutralToneMapping;
    const stage = new Stage();
    const gi = await Voxlight.create(renderer, stage.scene, stage.camera, { quality });
    return new Viewer(device, renderer, stage, gi, quality);
  }

  private constructor(
    device: GPUDevice,
    renderer: WebGPURenderer,
    stage: Stage,
    gi: Voxlight,
    quality: Quality,
  ) {
    this.device = device;
    this.renderer = renderer;
    this.stage = stage;
    this.gi = gi;
    this.#quality = quality;
  }

  get quality(): Quality {
    return this.#quality;
  }

  set quality(quality: Quality) {
    if (quality !== this.#quality) this.gi.configure({ quality });
    this.#quality = quality;
  }

  show(exhibit: Exhibit): void {
    this.stage.show(exhibit);
    this.gi.reset();
  }

  resize(width: number, height: number): void {
    const { renderer, stage } = this;
    if (renderer.domElement.width === width && renderer.domElement.height === height) return;
    renderer.setSize(width, height, false);
    stage.camera.aspect = width / height;
    stage.camera.updateProjectionMatrix();
  }

  /** Draws at the next chance. Gives the milliseconds from then until the GPU has finished. */
  async frame(seconds: number): Promise<number> {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    this.draw(seconds);
    await this.device.queue.onSubmittedWorkDone();
    return performance.now() - start;
  }

  draw(seconds: number): void {
    this.stage.advance(seconds);
    this.renderer.toneMappingExposure = this.stage.exposure * 2 ** this.exposure;
    if (this.voxels) this.gi.renderVoxels(this.voxels);
    else this.gi.render();
  }
}
