// The opening scene: a sunlit court beside a covered hall, which is lit by little but its bounces.

import {
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  Group,
  InstancedMesh,
  type Material,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  type MeshStandardMaterialParameters,
  SphereGeometry,
  TorusKnotGeometry,
  Vector3,
  type Vector3Tuple,
} from 'three/webgpu';
import type { Exhibit } from './stage.js';

const CEILING = 3.8;
const BACK = -5;
const FRONT = 7;

function matte(color: number, more?: MeshStandardMaterialParameters): Material {
  return new MeshStandardMaterial({ color, roughness: 0.9, ...more });
}

export function courtyard(): Exhibit {
  const root = new Group();
  const add = (geometry: BufferGeometry, material: Material, position: Vector3Tuple): Mesh => {
    const mesh = new Mesh(geometry, material);
    mesh.position.set(...position);
    root.add(mesh);
    return mesh;
  };
  const block = (min: Vector3Tuple, max: Vector3Tuple, material: Material): Mesh => {
    const size = new Vector3(...max).sub(new Vector3(...min));
    return add(new BoxGeometry(...size), material, new Vector3(...min).addScaledVector(size, 0.5).toArray());
  };
  const row = (count: number, first: Mesh, step: Vector3Tuple): void => {
    const copies = new InstancedMesh(first.geometry, first.material, count);
    for (let i = 0; i < count; i++) {
      copies.setMatrixAt(i, new Matrix4().setPosition(new Vector3(...step).multiplyScalar(i)));
    }
    copies.position.copy(first.position);
    root.remove(first).add(copies);
  };
  const [plaster, stone] = [matte(0xdedcd8), matte(0xaeaaa4, { roughness: 0.6 })];
  const [rose, saffron, cobalt] = [matte(0xe83a78), matte(0xf2b01e), matte(0x2458c8)];

  // The court, with its pool and pergola.
  block([-7.4, -0.3, BACK - 0.4], [6.4, 0, FRONT + 0.4], stone);
  block([-7.4, 0, BACK - 0.4], [-0.6, 5.6, BACK], rose);
  block([-7.4, 0, BACK], [-7, CEILING, FRONT], cobalt);
  block([-6.2, 0, -4.2], [-2.2, 0.22, 1.2], plaster);
  block([-6, 0.22, -4], [-2.4, 0.24, 1], matte(0x0a4a55, { roughness: 0.06 }));
  row(6, block([-7.4, CEILING, -4.3], [-0.6, CEILING + 0.2, -4.18], plaster), [0, 0, 0.8]);

  // The hall, with a slot in its roof along the back wall, and a stair that climbs to it.
  block([-0.6, CEILING, BACK + 1.2], [6.4, CEILING + 0.3, FRONT], plaster);
  block([-0.6, 0, BACK - 0.4], [6.4, 5.6, BACK], plaster);
  block([6, 0, BACK], [6.4, CEILING, FRONT], plaster);
  block([-0.6, 0, FRONT], [6.4, CEILING + 0.3, FRONT + 0.4], plaster);
  row(5, add(new CylinderGeometry(0.2, 0.2, CEILING, 32), plaster, [-0.3, CEILING / 2, -3.4]), [0, 0, 2.4]);
  row(14, block([0.9, 0.16, BACK], [1.28, 0.26, BACK + 1.1], plaster), [0.34, 0.25, 0]);

  // Things to move.
  block([0.2, 0, -2.8], [2.2, 0.03, 1.4], matte(0xc8300f));
  const screen = block([-0.05, 0.1, -1.1], [0.05, 2.9, 1.1], saffron);
  screen.position.set(-1.4, 1.5, -2.2);
  add(new SphereGeometry(0.55, 48, 24), plaster, [1.5, 0.58, -1.2]);
  add(new SphereGeometry(0.45, 48, 24), matte(0xf2f2f2, { metalness: 1, roughness: 0.2 }), [0.4, 0.45, 2.6]);
  block([3.2, 0, -2.4], [4, 0.9, -1.6], plaster);
  const brass = matte(0xf5cf85, { metalness: 1, roughness: 0.3 });
  const knot = add(new TorusKnotGeometry(0.3, 0.1, 96, 12), brass, [3.6, 1.48, -2]);
  const glow = matte(0, { emissive: 0x40d8ff, emissiveIntensity: 14 });
  const lantern = add(new SphereGeometry(0.2, 24, 12), glow, [5, 0.5, -3.1]);

  // Each moves by steps, so that it carries on from wherever it is dragged to.
  let time = 0;
  const animate = (seconds: number): void => {
    const change = (wave: (time: number) => number): number => wave(time + seconds) - wave(time);
    screen.rotation.y += 0.3 * seconds;
    knot.rotation.y -= 0.4 * seconds;
    lantern.position.x += change((t) => 1.3 * Math.cos(0.5 * t));
    lantern.position.y += change((t) => 0.2 * Math.sin(0.9 * t));
    time += seconds;
  };
  const view = { position: new Vector3(3.6, 1.6, 6.4), target: new Vector3(1.4, 1.7, -1), fov: 50 };
  return { root, view, animate };
}
