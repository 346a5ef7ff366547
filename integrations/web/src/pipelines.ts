interface Kernel {
  readonly descriptor: GPUComputePipelineDescriptor;
  /** The numbers in group 0 of the resources that it uses. */
  readonly bindings: number[];
  pipeline?: GPUComputePipeline;
  compilation?: Promise<void>;
}

/** The kernels that plans have named, by number. */
export class Pipelines {
  readonly #device: GPUDevice;
  readonly #kernels: Kernel[] = [];
  /** Kernels of one file share its module. */
  readonly #modules = new Map<string, GPUShaderModule>();

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  add(name: string, code: string, bindings: number[]): number {
    const module = this.#modules.get(code) ?? this.#device.createShaderModule({ label: name, code });
    this.#modules.set(code, module);
    const descriptor = { label: name, layout: 'auto', compute: { module, entryPoint: name } } as const;
    return this.#kernels.push({ descriptor, bindings }) - 1;
  }

  get isCompiled(): boolean {
    return this.#kernels.every((kernel) => kernel.pipeline);
  }

  /** Compiles the kernels that have no pipeline, side by side and off the page's thread. */
  async compile(onProgress?: (share: number) => void): Promise<void> {
    const missing = this.#kernels.filter((kernel) => !kernel.pipeline);
    let done = 0;
    await Promise.all(
      missing.map(async (kernel) => {
        kernel.compilation ??= this.#device.createComputePipelineAsync(kernel.descriptor).then((pipeline) => {
          kernel.pipeline ??= pipeline;
        });
        await kernel.compilation;
        onProgress?.(++done / missing.length);
      }),
    );
  }

  /** A kernel's pipeline. If it was not compiled ahead, the GPU waits for it. */
  pipeline(number: number): GPUComputePipeline {
    const kernel = this.#kernels[number];
    kernel.pipeline ??= this.#device.createComputePipeline(kernel.descriptor);
    return kernel.pipeline;
  }

  bindings(number: number): readonly number[] {
    return this.#kernels[number].bindings;
  }
}
