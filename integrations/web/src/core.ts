// The page's side of the WebAssembly module in `core/`.

import type { Executor } from './executor.js';

/** A request that voxlight refused. */
export class VoxlightError extends Error {
  override readonly name = 'VoxlightError';
}

/** In the order of `Scalar::ARRAY`. */
const ARRAYS = [Uint8Array, Uint16Array, Uint32Array, Float32Array, Float64Array];
const decoder = new TextDecoder();

let compiled: Promise<WebAssembly.Module> | undefined;

/** Unlike `compileStreaming`, this does not depend on the type that a server gives the file. */
async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL('./voxlight.wasm', import.meta.url));
  if (!response.ok) throw new VoxlightError(`${response.url} gave status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** An instance of the module. Each has its own memory, which goes when it is collected. */
export class Core {
  #exports!: WebAssembly.Exports;
  /** What the current call has read. The module knows each by its index. */
  readonly #values: unknown[] = [undefined];
  /** Text that is compiled into the module, by address and length. */
  readonly #names = new Map<number, string>();
  #reply: unknown;
  #error: string | undefined;

  static async create(executor: Executor): Promise<Core> {
    compiled ??= compile().catch((error: unknown) => {
      compiled = undefined;
      throw error;
    });
    const core = new Core();
    const imports = {
      value: core.#valueImports(),
      reply: core.#replyImports(),
      device: core.#deviceImports(executor),
    };
    core.#exports = (await WebAssembly.instantiate(await compiled, imports)).exports;
    return core;
  }

  /** Calls an export with named arguments. */
  call<Reply = void>(name: string, parameters: object = {}): Reply {
    this.#values[1] = parameters;
    this.#reply = undefined;
    try {
      (this.#exports[name] as () => void)();
    } catch (error) {
      // A panic leaves its message, and then traps.
      if (this.#error === undefined) throw error;
    } finally {
      this.#values.length = 1;
    }
    const message = this.#error;
    this.#error = undefined;
    if (message !== undefined) throw new VoxlightError(message);
    return this.#reply as Reply;
  }

  get #memory(): ArrayBuffer {
    return (this.#exports.memory as WebAssembly.Memory).buffer;
  }

  // Addresses arrive signed, so `>>> 0` is needed past 2 GiB.
  #bytes(address: number, length: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#memory, address >>> 0, length >>> 0);
  }

  #words(address: number, count: number): Uint32Array {
    return new Uint32Array(this.#memory, address >>> 0, count);
  }

  #text(address: number, length: number): string {
    return decoder.decode(this.#bytes(address, length));
  }

  /** One name may be the start of another. None is 256 bytes long. */
  #name(address: number, length: number): string {
    const key = address * 256 + length;
    const name = this.#names.get(key) ?? this.#text(address, length);
    this.#names.set(key, name);
    return name;
  }

  #valueImports(): WebAssembly.ModuleImports {
    const values = this.#values;
    const child = (of: number, key: string | number): number => {
      const value = (values[of] as Record<string | number, unknown> | undefined)?.[key];
      return value === undefined || value === null ? 0 : values.push(value) - 1;
    };
    return {
      field: (of: number, name: number, length: number) => child(of, this.#name(name, length)),
      item: child,
      number: (of: number) => (['number', 'boolean'].includes(typeof values[of]) ? Number(values[of]) : NaN),
      bigint: (of: number) => (typeof values[of] === 'bigint' ? values[of] : 0n),
      is_text: (of: number, text: number, length: number) => values[of] === this.#name(text, length),
      length: (of: number) =>
        typeof values[of] === 'object' ? ((values[of] as unknown[]).length ?? -1) : -1,
      copy: (of: number, array: number, target: number) => {
        const source = values[of] as ArrayLike<number>;
        new ARRAYS[array](this.#memory, target >>> 0, source.length).set(source);
      },
    };
  }

  #replyImports(): WebAssembly.ModuleImports {
    return {
      set_key: (bits: bigint) => {
        this.#reply = bits;
      },
      set_field: (name: number, length: number, value: number) => {
        this.#reply = Object.assign(this.#reply ?? {}, { [this.#name(name, length)]: value });
      },
      set_error: (message: number, length: number) => {
        this.#error = this.#text(message, length);
      },
    };
  }

  #deviceImports(executor: Executor): WebAssembly.ModuleImports {
    type Import = (...numbers: number[]) => unknown;
    return {
      add_kernel: (name, length, source, sourceLength, bindings, count) =>
        executor.pipelines.add(this.#name(name, length), this.#text(source, sourceLength), [
          ...this.#words(bindings, count),
        ]),
      create_buffer: (label, length, bytes) => executor.createBuffer(this.#name(label, length), bytes),
      create_texture: (label, length, format, formatLength, isVolume, width, height, depth, mips) =>
        executor.createTexture({
          label: this.#name(label, length),
          format: this.#name(format, formatLength) as GPUTextureFormat,
          dimension: isVolume ? '3d' : '2d',
          size: [width, height, depth],
          mipLevelCount: mips,
        }),
      create_mip_view: (texture, mip) => executor.createMipView(texture, mip),
      create_sampler: () => executor.createSampler(),
      free_resource: (resource) => executor.free(resource),
      write_params: (bytes, length) => executor.writeParams(this.#bytes(bytes, length)),
      write_buffer: (buffer, offset, bytes, length) =>
        executor.writeBuffer(buffer, offset, this.#bytes(bytes, length)),
      copy_buffer: (source, from, target, to, bytes) => executor.copyBuffer(source, from, target, to, bytes),
      read_buffer: (buffer, offset, bytes) => executor.readBuffer(buffer, offset, bytes),
      begin_pass: (label, length) => executor.beginPass(this.#name(label, length)),
      bind: (kernel, resources, count, params) =>
        executor.bind(kernel, this.#words(resources, count), params),
      dispatch: (x, y, z) => executor.dispatch(x, y, z),
      dispatch_indirect: (buffer, offset) => executor.dispatchIndirect(buffer, offset),
      flush: () => executor.flush(),
    } satisfies Record<string, Import>;
  }
}
