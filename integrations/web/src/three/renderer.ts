// What the adapter needs from the renderer that three.js has no call for.

import {
  type Node,
  NodeMaterial,
  QuadMesh,
  type Renderer,
  RendererUtils,
  RenderTarget,
  type RenderTargetOptions,
  type Texture,
  type TypedArray,
} from 'three/webgpu';
import { VoxlightError } from '../index.js';

interface Backend {
  device?: GPUDevice;
  get(texture: Texture): { texture: GPUTexture };
}

export function deviceOf(renderer: Renderer): GPUDevice {
  const { device } = renderer.backend as unknown as Backend;
  if (!device) throw new VoxlightError('voxlight needs WebGPU, and this renderer is on WebGL');
  return device;
}

/** What lies behind a texture that has been drawn to. */
export function gpuTexture(renderer: Renderer, texture: Texture): GPUTexture {
  return (renderer.backend as unknown as Backend).get(texture).texture;
}

/** What a context and those nested in it provide. */
export function contentsOf(context: Node): object {
  return (context as unknown as { getFlowContextData(): object }).getFlowContextData();
}

/** Calls `draw` with the renderer set to draw into `target`, and then puts it back as it was. */
export function drawInto(renderer: Renderer, target: RenderTarget, draw: () => void): void {
  const state = RendererUtils.resetRendererState(renderer, {} as RendererUtils.RendererState);
  try {
    renderer.setRenderTarget(target);
    draw();
  } finally {
    RendererUtils.restoreRendererState(renderer, state);
  }
}

/** A quad that fills a target with a node's value. Dispose of its material when done. */
export class Fill extends QuadMesh {
  declare material: NodeMaterial;

  constructor(node: Node) {
    super(Object.assign(new NodeMaterial(), { fragmentNode: node }));
  }

  /** Its texels, top row first. Going through the GPU suits every format and source of texture. */
  async read(
    renderer: Renderer,
    width: number,
    height: number,
    format: RenderTargetOptions,
  ): Promise<TypedArray> {
    const target = new RenderTarget(width, height, { ...format, depthBuffer: false });
    try {
      drawInto(renderer, target, () => this.render(renderer));
      return await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
    } finally {
      target.dispose();
    }
  }
}
