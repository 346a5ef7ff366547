import {
  type BufferAttribute,
  type BufferGeometry,
  type InterleavedBufferAttribute,
  Matrix4,
  type SkinnedMesh,
  type Mesh as ThreeMesh,
} from 'three/webgpu';
import type { Gi, Mesh, MeshId, Pose } from '../index.js';
import { attempt, Cache, isSame, KEPT_FRAMES, type Stamp } from './changes.js';

type Attribute = BufferAttribute | InterleavedBufferAttribute;

/** A run of a geometry's indices, or of its vertices if it has none. */
export interface Range {
  start: number;
  count: number;
}

const USED_ATTRIBUTES = ['position', 'uv', 'uv1', 'color', 'skinIndex', 'skinWeight'];

/** The parts of geometries that are in use. */
export class Meshes {
  readonly #gi: Gi;
  readonly #cache: Cache<string, { id?: MeshId; stamp?: Stamp }>;

  constructor(gi: Gi) {
    this.#gi = gi;
    this.#cache = new Cache(KEPT_FRAMES, ({ id }) => id && gi.removeMesh(id));
  }

  /** Undefined if the range is empty or faulty. */
  get(geometry: BufferGeometry, range: Range, hasColors: boolean): MeshId | undefined {
    const { drawRange, index, attributes } = geometry;
    const total = attributes.position ? (index ?? attributes.position).count : 0;
    const start = Math.max(range.start, drawRange.start);
    const end = Math.min(range.start + range.count, drawRange.start + drawRange.count, total);
    if (!(end - start >= 3)) return undefined;
    const drawn = { start, count: end - start - ((end - start) % 3) };
    const key = `${geometry.id} ${range.start} ${range.count} ${hasColors}`;
    return this.#cache.get(
      key,
      () => ({}),
      (entry) => {
        const used = [
          index,
          ...USED_ATTRIBUTES.map((name) => attributes[name]),
          ...(geometry.morphAttributes.position ?? []),
        ];
        const stamp = [start, end, ...used, ...used.map(version)];
        if (isSame(entry.stamp, stamp)) return;
        entry.stamp = stamp;
        attempt(geometry, () => {
          const mesh = describe(geometry, drawn, hasColors);
          if (entry.id) this.#gi.updateMesh(entry.id, mesh);
          else entry.id = this.#gi.addMesh(mesh);
        });
      },
    ).id;
  }

  endFrame(): void {
    this.#cache.endFrame();
  }
}

function version(attribute: Attribute | null | undefined): number | undefined {
  return attribute && 'data' in attribute ? attribute.data.version : attribute?.version;
}

/** Only the span of vertices that the range uses is taken, since many ranges may share a geometry. */
function describe(geometry: BufferGeometry, { start, count }: Range, hasColors: boolean): Mesh {
  const { index, attributes, morphAttributes, morphTargetsRelative } = geometry;
  const indices = new Uint32Array(count).map((_, i) => (index ? index.getX(start + i) : start + i));
  const first = indices.reduce((a, b) => Math.min(a, b));
  const end = Math.min(indices.reduce((a, b) => Math.max(a, b)) + 1, attributes.position.count);
  const floats = (attribute: Attribute, width: number, filler = 0): Float32Array => {
    const values = new Float32Array(Math.max(end - first, 0) * width).fill(filler);
    const components = Math.min(width, attribute.itemSize);
    for (let vertex = first; vertex < end; vertex++) {
      for (let c = 0; c < components; c++)
        values[(vertex - first) * width + c] = attribute.getComponent(vertex, c);
    }
    return values;
  };
  const { uv, uv1, color, skinIndex, skinWeight } = attributes;
  const positions = floats(attributes.position, 3);
  return {
    positions,
    indices: indices.map((vertex) => vertex - first),
    uvs: uv && floats(uv, 2),
    secondUvs: uv1 && floats(uv1, 2),
    colors: hasColors && color ? floats(color, 4, 1) : undefined,
    influences: skinIndex && skinWeight && [{ joints: floats(skinIndex, 4), weights: floats(skinWeight, 4) }],
    morphTargets: morphAttributes.position?.map((target) => ({
      positions: floats(target, 3).map((value, i) => (morphTargetsRelative ? value : value - positions[i])),
    })),
  };
}

const joint = new Matrix4();

/** Undefined for a rigid mesh. */
export function poseOf(mesh: ThreeMesh): Pose | undefined {
  const { attributes, morphAttributes } = mesh.geometry;
  const morphWeights = morphAttributes.position?.length ? mesh.morphTargetInfluences : undefined;
  const { skeleton, bindMatrix, bindMatrixInverse } = mesh as Partial<SkinnedMesh>;
  if (!(skeleton && bindMatrix && bindMatrixInverse && attributes.skinIndex))
    return morphWeights && { morphWeights };
  const joints = new Float32Array(16 * skeleton.bones.length);
  skeleton.bones.forEach((bone, i) => {
    joint.multiplyMatrices(bindMatrixInverse, bone.matrixWorld).multiply(skeleton.boneInverses[i]);
    joint.multiply(bindMatrix).toArray(joints, 16 * i);
  });
  return { joints, morphWeights };
}
