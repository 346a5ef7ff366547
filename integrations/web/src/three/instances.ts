import { type BatchedMesh, Color, type InstancedMesh, type Material, Matrix4, type Mesh } from 'three/webgpu';
import type { Gi, InstanceControls, InstanceId, MaterialId, MeshId, Pose } from '../index.js';
import { attempt, Cache, isSame, type Stamp } from './changes.js';
import { isLit, type Materials, tintOf } from './materials.js';
import { type Meshes, poseOf, type Range } from './meshes.js';

interface Instance {
  readonly id: InstanceId;
  readonly mesh: MeshId;
  readonly material: MaterialId;
  readonly transform: Matrix4;
  role?: InstanceControls['role'];
  emission?: number;
}

interface Followed {
  readonly slots: Cache<number, { instance?: Instance }>;
  stamp?: Stamp;
  /** Each asks again for a mesh or material, which keeps that current, and tells if it is the same one. */
  checks: (() => boolean)[];
}

/** Takes one drawn copy of a range. `slot` tells it from the others of its object, from frame to frame. */
type Place = (slot: number, range: Range, transform: Matrix4, tint?: number) => void;

const WHOLE: Range = { start: 0, count: Infinity };
const matrix = new Matrix4();
const color = new Color();

/** The core's instances for each mesh that is shown: one for each of its materials and copies. */
export class Instances {
  readonly #gi: Gi;
  readonly #meshes: Meshes;
  readonly #materials: Materials;
  readonly #cache = new Cache<Mesh, Followed>(0, ({ slots }) => slots.clear());

  constructor(gi: Gi, meshes: Meshes, materials: Materials) {
    this.#gi = gi;
    this.#meshes = meshes;
    this.#materials = materials;
  }

  /** Call it each frame for each mesh that counts. The others are removed by `endFrame`. */
  follow(object: Mesh): void {
    const followed = this.#cache.get(object, () => ({
      slots: new Cache(0, ({ instance }) => instance && this.#gi.removeInstance(instance.id)),
      checks: [],
    }));
    const [stamp, pose] = [stampOf(object), poseOf(object)];
    const isStill = !pose && stamp && isSame(followed.stamp, stamp);
    if (isStill && followed.checks.every((holds) => holds())) return;
    followed.stamp = stamp;
    this.#placeAll(object, followed, pose);
  }

  #placeAll(object: Mesh, followed: Followed, pose: Pose | undefined): void {
    const [gi, { slots }] = [this.#gi, followed];
    followed.checks = [];
    const checked = <Key, Id>(find: (key: Key) => Id) =>
      memo((key: Key) => {
        const id = find(key);
        followed.checks.push(() => find(key) === id);
        return id;
      });
    const { role, emission }: InstanceControls = object.userData.voxlight ?? {};
    const parts = partsOf(object);
    parts.forEach(([group, source], index) => {
      if (!isLit(source)) return;
      const meshOf = checked((range: Range) => this.#meshes.get(object.geometry, range, source.vertexColors));
      const materialOf = checked((tint?: number) => this.#materials.get(source, tint));
      forEachCopy(object, group, (slot, range, transform, tint) => {
        const [mesh, material] = [meshOf(range), materialOf(tint)];
        if (!mesh || !material) return;
        const entry = slots.get(slot * parts.length + index, () => ({}));
        attempt(object, () => {
          const instance = this.#place(entry, mesh, material, transform);
          if (pose) gi.setPose(instance.id, pose);
          if (instance.role === role && instance.emission === emission) return;
          gi.setInstanceControls(instance.id, { role, emission });
          Object.assign(instance, { role, emission });
        });
      });
    });
    slots.endFrame();
  }

  endFrame(): void {
    this.#cache.endFrame();
  }

  #place(entry: { instance?: Instance }, mesh: MeshId, material: MaterialId, transform: Matrix4): Instance {
    if (entry.instance && (entry.instance.mesh !== mesh || entry.instance.material !== material)) {
      this.#gi.removeInstance(entry.instance.id);
      entry.instance = undefined;
    }
    entry.instance ??= {
      id: this.#gi.addInstance(mesh, material, transform.elements),
      mesh,
      material,
      transform: transform.clone(),
    };
    if (!isSame(entry.instance.transform.elements, transform.elements)) {
      this.#gi.setTransform(entry.instance.id, transform.elements);
      entry.instance.transform.copy(transform);
    }
    return entry.instance;
  }
}

function partsOf({ geometry, material }: Mesh): [Range, Material | undefined][] {
  if (!Array.isArray(material)) return [[WHOLE, material]];
  return geometry.groups.map((group) => [group, material[group.materialIndex ?? 0]]);
}

/** Undefined for a batch, which has no version for what it hides or deletes. */
function stampOf(object: Mesh): Stamp | undefined {
  if ('isBatchedMesh' in object) return undefined;
  const { geometry, count, instanceMatrix, instanceColor, userData } = object as InstancedMesh;
  const stamp: unknown[] = object.matrixWorld.elements.slice();
  stamp.push(geometry, count, instanceMatrix, instanceMatrix?.version, instanceColor, instanceColor?.version);
  stamp.push(userData.voxlight?.role, userData.voxlight?.emission);
  for (const [range, material] of partsOf(object)) stamp.push(range, material, isLit(material));
  return stamp;
}

function forEachCopy(object: Mesh, range: Range, place: Place): void {
  if ('isBatchedMesh' in object) forEachInBatch(object as BatchedMesh, place);
  else if ('isInstancedMesh' in object) forEachInstance(object as InstancedMesh, range, place);
  else place(0, range, object.matrixWorld);
}

function forEachInstance(object: InstancedMesh, range: Range, place: Place): void {
  for (let slot = 0; slot < object.count; slot++) {
    object.getMatrixAt(slot, matrix);
    const tint = object.instanceColor
      ? tintOf(color.fromBufferAttribute(object.instanceColor, slot))
      : undefined;
    place(slot, range, matrix.premultiply(object.matrixWorld), tint);
  }
}

function forEachInBatch(object: BatchedMesh, place: Place): void {
  // Its public calls throw for a deleted instance, and none lists the others.
  const { _instanceInfo: copies } = object as unknown as { _instanceInfo: { active: boolean }[] };
  const rangeOf = memo((geometry: number) => object.getGeometryRangeAt(geometry) as Range);
  copies.forEach(({ active }, slot) => {
    if (!active || !object.getVisibleAt(slot)) return;
    const transform = object.getMatrixAt(slot, matrix).premultiply(object.matrixWorld);
    place(slot, rangeOf(object.getGeometryIdAt(slot)), transform, tintOf(object.getColorAt(slot, color)));
  });
}

function memo<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key) as Value;
  };
}
