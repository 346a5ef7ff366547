// Conventions are glTF's: metres, right-handed, +Y up and linear colour.

/** A list of numbers: a plain array or a typed one. */
export type Numbers = ArrayLike<number>;
/** Three numbers. */
export type Vector = Numbers;
/** Sixteen numbers, column by column. */
export type Matrix = Numbers;

type Id<Kind> = bigint & { readonly kind: Kind };
export type MeshId = Id<'mesh'>;
export type ImageId = Id<'image'>;
export type MaterialId = Id<'material'>;
export type InstanceId = Id<'instance'>;
export type ViewId = Id<'view'>;

/** `low` is for integrated GPUs and phones, and `fast` reuses no pixels, so that nothing trails. */
export type Quality = 'low' | 'fast' | 'balanced' | 'high';

/** The defaults suit any scene that is modelled in metres. */
export interface Settings {
  /** `balanced` by default. */
  quality?: Quality;
  /** Milliseconds of GPU time for a frame, held by tracing fewer rays. The device needs `timestamp-query`. */
  timeBudget?: number;
  /** About the size of the finest voxels, in place of the quality's. */
  voxelSize?: number;
  /** How far from the camera geometry counts. By default all does. */
  reach?: number;
  /** The volume to light, in place of the box around the scene. */
  bounds?: { min: Vector; max: Vector };
  /** Whether light bounces more than once. */
  bounces?: boolean;
  /** Whether to gather specular light. */
  reflections?: boolean;
}

/** Where an artist departs from physics, for a whole world. */
export interface Controls {
  /** An instance counts only if its own layers share a bit with these. By default they are all. */
  layers?: number;
  /** A factor on the results. It does not compound from bounce to bounce. */
  strength?: number;
  /** The least radiance that the results have. It lights no bounce. */
  ambient?: Vector;
}

/** The same for one instance. Every visible surface receives light. */
export interface InstanceControls {
  /** By default the first. */
  layers?: number;
  /** One that `blocks` is black and emits nothing, and one that `receives` is not in the voxels. */
  role?: 'bounces' | 'blocks' | 'receives';
  /** A factor on the light that it gives to the scene. */
  emission?: number;
}

/** Triangles, counter-clockwise from the front. Each attribute is a flat list. */
export interface Mesh {
  /** Three for each vertex. */
  positions: Numbers;
  /** Three for each triangle. Without them the vertices are taken in order. */
  indices?: Numbers;
  /** Two for each vertex, with v growing downward. */
  uvs?: Numbers;
  secondUvs?: Numbers;
  /** Four for each vertex, which multiply the material's base colour. */
  colors?: Numbers;
  /** The skin. Each set has four joints and weights for every vertex. */
  influences?: { joints: Numbers; weights: Numbers }[];
  /** What a weight of 1 adds to each position. */
  morphTargets?: { positions: Numbers }[];
}

/** What deforms one instance of a mesh. */
export interface Pose {
  /** A matrix for each joint: its transform times its inverse bind matrix. */
  joints?: Numbers;
  morphWeights?: Numbers;
}

/** Four numbers for each texel, top row first. `ImageData` is one. */
export interface Image {
  width: number;
  height: number;
  data: Numbers;
}

/** An image as a material uses it. */
export interface Texture {
  image: ImageId;
  /** `repeat` by default. */
  wrapU?: GPUAddressMode;
  wrapV?: GPUAddressMode;
  /** How it is magnified: `linear` by default. */
  filter?: GPUFilterMode;
  /** Nine numbers, column by column, applied to the coordinates first. */
  transform?: Numbers;
  /** Whether it reads {@link Mesh.secondUvs}. The base colour never does. */
  secondUvs?: boolean;
}

/** glTF's metallic-roughness material, by default white and rough. Each factor multiplies its texture. */
export interface Material {
  /** Colour and alpha. */
  baseColor?: Numbers;
  /** sRGB. */
  baseColorTexture?: Texture;
  /** Emitted radiance. */
  emission?: Vector;
  /** sRGB. */
  emissionTexture?: Texture;
  metallic?: number;
  roughness?: number;
  /** Roughness in green, and metallic in blue. */
  metallicRoughnessTexture?: Texture;
  /** Scales a dielectric's reflection: 0 makes it purely Lambertian. */
  specular?: number;
  /** The share of light that passes straight through: 1 for a pane of glass. */
  transmission?: number;
  /** In red. */
  transmissionTexture?: Texture;
  /** The share that scatters out of the other side, as in a leaf. */
  diffuseTransmission?: number;
  diffuseTransmissionColor?: Vector;
  /** There is a hole where alpha is below this. */
  alphaCutoff?: number;
  /** Whether alpha is instead the share of the surface that is there. */
  blends?: boolean;
  /** Whether the back emits too. Every surface reflects and blocks light on both sides. */
  doubleSided?: boolean;
}

export type TextureSlot = 'baseColor' | 'emission';

/** A light that is no mesh. `direction` is the way that its light travels, and angles are half-angles. */
export type Light = {
  /** The irradiance on a facing surface: anywhere for a directional light, at one metre for the others. */
  intensity: Vector;
  /** The distance at which glTF's window fades it to nothing. */
  range?: number;
} & (
  | { kind: 'directional'; direction: Vector }
  | { kind: 'point'; position: Vector }
  | { kind: 'sphere'; position: Vector; radius: number }
  | { kind: 'spot'; position: Vector; direction: Vector; innerAngle: number; outerAngle: number }
  | { kind: 'rectangle'; position: Vector; direction: Vector; halfWidth: Vector; halfHeight: Vector }
);

/** One radiance for all directions, or an equirectangular image of it whose middle lies along −Z. */
export type Sky = { radiance: Vector } | Image;

/** A camera. */
export interface Viewpoint {
  /** Its pose, with no scale. */
  worldFromView: Matrix;
  /** The projection that drew the depth, jitter included, with depth from 0 to 1 either way round. */
  clipFromView: Matrix;
}

/** A camera and what it sees. The textures have one size, one sample and `TEXTURE_BINDING`. */
export interface Frame extends Viewpoint {
  depth: GPUTexture;
  /**
   * World-space unit normals and, in w, perceptual roughness, or −1 where there is no specular lobe.
   * Without it normals come from depth, and there is no specular light.
   */
  normals?: GPUTexture;
  /** Without these only the camera is taken to move, and light lags on things that do. */
  motion?: {
    texture: GPUTexture;
    /** Turns a vector into pixels from this frame to the last, with y downward. */
    scale: Numbers;
  };
  /** Whether smooth surfaces get sharp reflections. By default they do if any material is smooth. */
  sharpen?: boolean;
}

/** A view's indirect light, as `rgba16float` times the exposure. */
export interface Lighting {
  /** The cosine-weighted mean of the radiance that arrives. Multiply by the diffuse albedo. */
  diffuse: GPUTexture;
  /** Its mean over the specular lobe. Multiply by the split-sum term. */
  specular: GPUTexture | undefined;
}

/** What a voxel's colour tells. */
export type VoxelColors = 'albedo' | 'level' | 'distance' | 'radiance';

/** Figures about the last update. */
export interface Stats {
  levels: number;
  /** The side of the finest voxels. */
  voxelSize: number;
  voxelizedBricks: number;
  /** GPU memory, with that of views. */
  bytes: number;
  /** The share of their rays that stages trace: 1, or down to an eighth under a time budget. */
  effort: number;
  /** Whether more frames of an unchanged scene would only remove the last noise. */
  isSettled: boolean;
}

/** One frame's GPU time in milliseconds, by pass. */
export type PassTimes = Map<string, number>;
