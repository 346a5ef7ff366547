import { Pipelines } from './pipelines.js';
import { Timer } from './timer.js';
import type { PassTimes } from './types.js';

type Resource = GPUBuffer | GPUTexture | GPUTextureView | GPUSampler;

/** Among a dispatch's resources, the number that stands for its parameters. */
const PARAMS = 0;
/** `PARAMS_MAX_BYTES` of a plan. */
const PARAMS_MAX_BYTES = 4096;
/** A frame's small uploads share one buffer, and so one submission. */
const STAGING_BYTES = 1 << 20;
/** `RECYCLED_READ_BYTES` of a plan. */
const RECYCLED_READ_BYTES = 4096;
/** A bind group is dropped when it has been idle for between one and two such spans. */
const BIND_GROUP_FRAMES = 32;

/** Runs the commands of plans on a device. It knows resources by numbers, which it never uses twice. */
export class Executor {
  readonly pipelines: Pipelines;
  /** Gets the bytes that `readBuffer` asked for. */
  onRead?: (ticket: number, bytes: Uint8Array) => void;
  /** Whether to time passes for `onTimes`, if the device can. */
  isTiming = false;
  onTimes?: (times: PassTimes) => void;

  readonly #device: GPUDevice;
  readonly #resources = new Map<number, Resource>();
  readonly #staging: GPUBuffer;
  #params: GPUBuffer;
  #timer?: Timer;
  #lastNumber = PARAMS;

  readonly #importNumbers = new WeakMap<GPUTexture, number>();
  /** The page's textures that this frame uses. */
  readonly #imported = new Map<number, GPUTexture>();

  #bindGroups = new Map<string, GPUBindGroup>();
  #olderBindGroups = new Map<string, GPUBindGroup>();
  #frames = 0;

  #encoder?: GPUCommandEncoder;
  #pass?: GPUComputePassEncoder;
  #label = 'voxlight';
  #stagedBytes = 0;
  readonly #afterSubmission: (() => void)[] = [];
  readonly #idleReadBuffers: GPUBuffer[] = [];

  constructor(device: GPUDevice) {
    this.#device = device;
    this.pipelines = new Pipelines(device);
    this.#staging = this.#newBuffer('voxlight staging', STAGING_BYTES, GPUBufferUsage.COPY_SRC);
    this.#params = this.#newParams(0);
  }

  createBuffer(label: string, bytes: number): number {
    const { STORAGE, UNIFORM, INDIRECT, COPY_SRC } = GPUBufferUsage;
    return this.#add(this.#newBuffer(label, bytes, STORAGE | UNIFORM | INDIRECT | COPY_SRC));
  }

  createTexture(shape: Omit<GPUTextureDescriptor, 'usage'>): number {
    const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC } = GPUTextureUsage;
    return this.#add(
      this.#device.createTexture({ ...shape, usage: TEXTURE_BINDING | STORAGE_BINDING | COPY_SRC }),
    );
  }

  createMipView(texture: number, mip: number): number {
    return this.#add(this.texture(texture).createView({ baseMipLevel: mip, mipLevelCount: 1 }));
  }

  createSampler(): number {
    return this.#add(
      this.#device.createSampler({ minFilter: 'linear', magFilter: 'linear', mipmapFilter: 'linear' }),
    );
  }

  /** The number of one of the page's textures, which holds until the frame ends. */
  import(texture: GPUTexture): number {
    const number = this.#importNumbers.get(texture) ?? ++this.#lastNumber;
    this.#importNumbers.set(texture, number);
    this.#imported.set(number, texture);
    return number;
  }

  texture(number: number): GPUTexture {
    return this.#resources.get(number) as GPUTexture;
  }

  free(number: number): void {
    const resource = this.#resources.get(number);
    this.#resources.delete(number);
    this.#afterSubmission.push(() => destroy(resource));
  }

  /** Sets the parameters of all of a plan's dispatches. Nothing may be waiting to be submitted. */
  writeParams(bytes: Uint8Array<ArrayBuffer>): void {
    if (bytes.length + PARAMS_MAX_BYTES > this.#params.size) {
      this.#params.destroy();
      this.#params = this.#newParams(2 * bytes.length);
      this.#bindGroups.clear();
      this.#olderBindGroups.clear();
    }
    this.#device.queue.writeBuffer(this.#params, 0, bytes);
  }

  /** The queue's own writes overtake what is not yet submitted, so they cannot go straight to the buffer. */
  writeBuffer(buffer: number, offset: number, bytes: Uint8Array<ArrayBuffer>): void {
    if (this.#stagedBytes + bytes.length > STAGING_BYTES) this.flush();
    if (!this.#encoder) {
      this.#device.queue.writeBuffer(this.#buffer(buffer), offset, bytes);
      return;
    }
    this.#device.queue.writeBuffer(this.#staging, this.#stagedBytes, bytes);
    this.#betweenPasses().copyBufferToBuffer(
      this.#staging,
      this.#stagedBytes,
      this.#buffer(buffer),
      offset,
      bytes.length,
    );
    this.#stagedBytes += bytes.length;
  }

  copyBuffer(source: number, from: number, target: number, to: number, bytes: number): void {
    this.#betweenPasses().copyBufferToBuffer(this.#buffer(source), from, this.#buffer(target), to, bytes);
  }

  /** Returns the ticket that `onRead` will get. */
  readBuffer(buffer: number, offset: number, bytes: number): number {
    const ticket = ++this.#lastNumber;
    this.#read(this.#buffer(buffer), offset, bytes, (read) => this.onRead?.(ticket, new Uint8Array(read)));
    return ticket;
  }

  beginPass(label: string): void {
    this.#endPass();
    this.#label = label;
  }

  /** Readies a kernel, with a resource for each of its bindings and its parameters at `paramsOffset`. */
  bind(kernel: number, resources: Uint32Array, paramsOffset: number): void {
    const pipeline = this.pipelines.pipeline(kernel);
    const key = `${kernel} ${paramsOffset} ${resources.join()}`;
    const group =
      this.#bindGroups.get(key) ??
      this.#olderBindGroups.get(key) ??
      this.#device.createBindGroup({
        label: pipeline.label,
        layout: pipeline.getBindGroupLayout(0),
        entries: this.pipelines.bindings(kernel).map((binding, slot) => ({
          binding,
          resource: this.#binding(resources[slot], paramsOffset),
        })),
      });
    this.#bindGroups.set(key, group);
    this.#pass ??= this.#betweenPasses().beginComputePass({
      label: this.#label,
      timestampWrites: this.#timestampWrites(),
    });
    this.#pass.setPipeline(pipeline);
    this.#pass.setBindGroup(0, group);
  }

  dispatch(x: number, y: number, z: number): void {
    this.#pass?.dispatchWorkgroups(x, y, z);
  }

  dispatchIndirect(buffer: number, offset: number): void {
    this.#pass?.dispatchWorkgroupsIndirect(this.#buffer(buffer), offset);
  }

  /** Submits what has been recorded. */
  flush(): void {
    this.#endPass();
    if (this.#encoder) this.#device.queue.submit([this.#encoder.finish()]);
    this.#encoder = undefined;
    this.#stagedBytes = 0;
    for (const action of this.#afterSubmission.splice(0)) action();
  }

  endFrame(): void {
    const timed = this.#timer?.resolve(() => this.#betweenPasses());
    if (timed) this.#read(timed.buffer, 0, timed.buffer.size, (bytes) => this.onTimes?.(timed.decode(bytes)));
    this.flush();
    this.#imported.clear();
    if (++this.#frames % BIND_GROUP_FRAMES === 0) {
      this.#olderBindGroups = this.#bindGroups;
      this.#bindGroups = new Map();
    }
  }

  /** Releases all GPU memory. */
  destroy(): void {
    this.onRead = this.onTimes = undefined;
    this.#timer?.destroy();
    [this.#staging, this.#params, ...this.#idleReadBuffers, ...this.#resources.values()].forEach(destroy);
    this.#resources.clear();
  }

  #add(resource: Resource): number {
    this.#resources.set(++this.#lastNumber, resource);
    return this.#lastNumber;
  }

  #buffer(number: number): GPUBuffer {
    return this.#resources.get(number) as GPUBuffer;
  }

  #newBuffer(label: string, size: number, usage: GPUBufferUsageFlags): GPUBuffer {
    return this.#device.createBuffer({ label, size, usage: usage | GPUBufferUsage.COPY_DST });
  }

  #newParams(bytes: number): GPUBuffer {
    return this.#newBuffer('voxlight params', bytes + PARAMS_MAX_BYTES, GPUBufferUsage.UNIFORM);
  }

  #binding(number: number, paramsOffset: number): GPUBindingResource {
    if (number === PARAMS) return { buffer: this.#params, offset: paramsOffset, size: PARAMS_MAX_BYTES };
    const resource = this.#resources.get(number) ?? (this.#imported.get(number) as GPUTexture);
    if (resource instanceof GPUBuffer) return { buffer: resource };
    if (!(resource instanceof GPUTexture)) return resource;
    return resource.createView({ aspect: resource.format.startsWith('depth') ? 'depth-only' : 'all' });
  }

  #timestampWrites(): GPUComputePassTimestampWrites | undefined {
    if (!this.isTiming || !this.#device.features.has('timestamp-query')) return undefined;
    this.#timer ??= new Timer(this.#device);
    return this.#timer.writes(this.#label);
  }

  #endPass(): void {
    this.#pass?.end();
    this.#pass = undefined;
  }

  #betweenPasses(): GPUCommandEncoder {
    this.#endPass();
    this.#encoder ??= this.#device.createCommandEncoder({ label: 'voxlight' });
    return this.#encoder;
  }

  /** `use` gets the bytes when they arrive, and may not keep them. */
  #read(source: GPUBuffer, offset: number, bytes: number, use: (bytes: ArrayBuffer) => void): void {
    const isRecycled = bytes <= RECYCLED_READ_BYTES;
    const target =
      (isRecycled && this.#idleReadBuffers.pop()) ||
      this.#newBuffer('voxlight readback', Math.max(bytes, RECYCLED_READ_BYTES), GPUBufferUsage.MAP_READ);
    this.#betweenPasses().copyBufferToBuffer(source, offset, target, 0, bytes);
    const arrive = (): void => {
      use(target.getMappedRange(0, bytes));
      target.unmap();
      if (isRecycled) this.#idleReadBuffers.push(target);
      else target.destroy();
    };
    // Mapping fails only on a lost device, which the page hears of from `device.lost`.
    this.#afterSubmission.push(() => target.mapAsync(GPUMapMode.READ).then(arrive, () => {}));
  }
}

function destroy(resource: Resource | undefined): void {
  if (resource && 'destroy' in resource) resource.destroy();
}
