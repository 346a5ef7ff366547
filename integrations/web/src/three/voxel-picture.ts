import { uniform, uv, vec4 } from 'three/tsl';
import type { Renderer } from 'three/webgpu';
import { Output } from './output.js';
import { Fill } from './renderer.js';

/** The texture that the core draws voxels into, and a quad that shows it. */
export class VoxelPicture {
  readonly #device: GPUDevice;
  readonly #output: Output;
  readonly #fill: Fill;
  readonly #factor = uniform(1);
  #target?: GPUTexture;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#output = new Output(device);
    this.#fill = new Fill(vec4(this.#output.node.sample(uv()).rgb.mul(this.#factor), 1));
  }

  target({ width, height }: { width: number; height: number }): GPUTexture {
    if (this.#target?.width !== width || this.#target.height !== height) {
      this.#target?.destroy();
      const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING;
      this.#target = this.#device.createTexture({
        label: 'voxlight voxels',
        size: [width, height],
        format: 'rgba16float',
        usage,
      });
      this.#output.show(this.#target);
    }
    return this.#target;
  }

  /** Only radiance should change with the exposure. */
  render(renderer: Renderer, isRadiance: boolean): void {
    this.#factor.value = isRadiance ? 1 : 1 / renderer.toneMappingExposure;
    this.#fill.render(renderer);
  }

  dispose(): void {
    this.#target?.destroy();
    this.#output.dispose();
    this.#fill.material.dispose();
  }
}
