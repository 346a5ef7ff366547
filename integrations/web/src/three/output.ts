import { texture } from 'three/tsl';
import { ExternalTexture, HalfFloatType, NearestFilter, type TextureNode } from 'three/webgpu';

/** A view takes turns between two textures, and there is one for no light. Older ones are gone. */
const KEPT_WRAPPERS = 3;

/** A node that shows one `GPUTexture` after another. */
export class Output {
  readonly node: TextureNode;
  readonly #nothing: GPUTexture;
  readonly #wrappers = new Map<GPUTexture, ExternalTexture>();

  constructor(device: GPUDevice) {
    const usage = GPUTextureUsage.TEXTURE_BINDING;
    this.#nothing = device.createTexture({
      label: 'voxlight unlit',
      size: [1, 1],
      format: 'rgba16float',
      usage,
    });
    this.node = texture(this.#wrap(this.#nothing));
  }

  show(source: GPUTexture | undefined): void {
    this.node.value = this.#wrap(source ?? this.#nothing);
  }

  dispose(): void {
    for (const wrapper of this.#wrappers.values()) wrapper.dispose();
    this.#nothing.destroy();
  }

  #wrap(source: GPUTexture): ExternalTexture {
    const known = this.#wrappers.get(source);
    if (known) return known;
    for (const [old, wrapper] of [...this.#wrappers].slice(0, -KEPT_WRAPPERS)) {
      wrapper.dispose();
      this.#wrappers.delete(old);
    }
    const wrapper = Object.assign(new ExternalTexture(source), {
      type: HalfFloatType,
      minFilter: NearestFilter,
      magFilter: NearestFilter,
      generateMipmaps: false,
    });
    this.#wrappers.set(source, wrapper);
    return wrapper;
  }
}
