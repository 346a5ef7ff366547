// Scenes for the adapter. The tests import this for the names, and the browser runs it.

import { RectAreaLightTexturesLib } from 'three/addons/lights/RectAreaLightTexturesLib.js';
import { pass } from 'three/tsl';
import * as THREE from 'three/webgpu';
import type { Voxlight } from 'voxlight/three';

type Color = [number, number, number];

/** What the README's example has made. */
export interface Example {
  renderer: THREE.WebGPURenderer;
  scene: THREE.Scene;
  camera: THREE.PerspectiveCamera;
  gi: Voxlight;
}

const SIDE = 16;
/** Where a lamp lights the middle of the target, and where the target hides it. */
const [NEAR, BEHIND] = [new THREE.Vector3(0.8, 0, 0.7), new THREE.Vector3(0, 0, -0.7)];
const AWAY = BEHIND.clone().sub(NEAR);

const cube = (): THREE.BufferGeometry => new THREE.BoxGeometry(0.6, 0.6, 0.6);
const matte = (color: number) => new THREE.MeshPhysicalMaterial({ color, specularIntensity: 0 });
const glow = () => new THREE.MeshStandardMaterial({ color: 0, emissive: 0xff0000, emissiveIntensity: 20 });

function lamp<Kind extends THREE.Object3D>(scene: THREE.Scene, object: Kind): Kind {
  object.position.copy(NEAR);
  scene.add(object);
  return object;
}

/** A light that shines on a red cube from the target's side, and not on the target. */
function bounce<Kind extends THREE.Light>(scene: THREE.Scene, light: Kind): Kind {
  const { position } = lamp(scene, new THREE.Mesh(cube(), matte(0xff0000)));
  light.position.set(-0.5, 0, 0.7);
  light.lookAt(position);
  if ('target' in light) lamp(scene, light.target as THREE.Object3D);
  scene.add(light);
  return light;
}

/** Each makes the target red, and gives a change that ends that. */
export const changes: Record<string, (scene: THREE.Scene) => () => unknown> = {
  'a mesh that moves, among lines and sprites': (scene) => {
    scene.add(new THREE.AxesHelper().translateZ(0.1), new THREE.Sprite().translateZ(-1));
    const mesh = lamp(scene, new THREE.Mesh(cube(), glow()));
    return () => mesh.position.copy(BEHIND);
  },
  'a parent that is hidden': (scene) => {
    const group = lamp(scene, new THREE.Group().add(new THREE.Mesh(cube(), glow())));
    return () => Object.assign(group, { visible: false });
  },
  'a mesh that changes layer': (scene) => {
    const mesh = lamp(scene, new THREE.Mesh(cube(), glow()));
    return () => mesh.layers.set(3);
  },
  'a mesh that changes role': (scene) => {
    const mesh = lamp(scene, new THREE.Mesh(cube(), glow()));
    return () => Object.assign(mesh.userData, { voxlight: { role: 'blocks' } });
  },
  'vertices that are edited': (scene) => {
    const { geometry } = lamp(scene, new THREE.Mesh(cube(), glow()));
    return () => geometry.translate(...AWAY.toArray());
  },
  "one of a mesh's materials": (scene) => {
    const faces = Array.from({ length: 6 }, glow);
    lamp(scene, new THREE.Mesh(cube(), faces));
    return () => [faces[1], faces[5]].map(({ emissive }) => emissive.set(0));
  },
  'a texture that is redrawn': (scene) => {
    const texels = new Uint8Array([255, 255, 255, 255, 0, 0, 0, 255]);
    const emissiveMap = Object.assign(new THREE.DataTexture(texels, 1, 2), { needsUpdate: true });
    // Only the first row is shown.
    emissiveMap.repeat.y = 0.4;
    lamp(scene, new THREE.Mesh(cube(), Object.assign(glow(), { emissiveMap })));
    return () => {
      texels.set([0, 0, 0, 255, 255, 255, 255, 255]);
      emissiveMap.needsUpdate = true;
    };
  },
  'an instance that moves': (scene) => {
    const mesh = lamp(scene, new THREE.InstancedMesh(cube(), glow(), 2));
    const away = new THREE.Matrix4().setPosition(AWAY);
    mesh.setMatrixAt(0, away);
    return () => {
      mesh.setMatrixAt(1, away);
      mesh.instanceMatrix.needsUpdate = true;
    };
  },
  'an instance that leaves a batch': (scene) => {
    const batch = lamp(scene, new THREE.BatchedMesh(2, 48, 72, glow()));
    batch.addInstance(batch.addGeometry(cube().translate(...AWAY.toArray())));
    const near = batch.addInstance(batch.addGeometry(cube()));
    return () => batch.deleteInstance(near);
  },
  'a skin': (scene) => {
    const each = (values: number[]): number[] => Array.from({ length: 24 }, () => values).flat();
    const geometry = cube()
      .setAttribute('skinIndex', new THREE.Uint16BufferAttribute(each([1, 0, 0, 0]), 4))
      .setAttribute('skinWeight', new THREE.Float32BufferAttribute(each([1, 0, 0, 0]), 4));
    const bones = [new THREE.Bone(), new THREE.Bone()];
    lamp(scene, new THREE.SkinnedMesh(geometry, glow()).add(...bones)).bind(new THREE.Skeleton(bones));
    return () => bones[1].position.copy(AWAY);
  },
  'a morph target': (scene) => {
    const geometry = cube();
    geometry.morphAttributes.position = [cube().translate(...AWAY.toArray()).attributes.position];
    const mesh = lamp(scene, new THREE.Mesh(geometry, glow()));
    return () => mesh.morphTargetInfluences?.fill(1);
  },
  'a directional light that turns': (scene) => {
    const light = bounce(scene, new THREE.DirectionalLight(0xffffff, 100));
    return () => light.position.set(2, 0, 0.7);
  },
  'a spot light that turns': (scene) => {
    const light = bounce(scene, new THREE.SpotLight(0xffffff, 100, 0, 0.4));
    return () => light.target.position.set(-2, 0, 0.7);
  },
  'a rectangular light that turns': (scene) => {
    THREE.RectAreaLightNode.setLTC(RectAreaLightTexturesLib.init());
    const light = bounce(scene, new THREE.RectAreaLight(0xffffff, 1000, 0.3, 0.3));
    return () => light.lookAt(-5, 0, 0.7);
  },
  'a point light that is removed': (scene) => {
    const light = bounce(scene, new THREE.PointLight(0xffffff, 100));
    return () => light.removeFromParent();
  },
};

/** An environment that is red toward −Z, green toward +X, and blue overhead. */
function compass(): THREE.Texture {
  const texels = new Float32Array(4 * 32 * 16).map((_, i) => {
    const [heading, height] = [
      ((((i >> 2) % 32) + 0.5) / 16 - 1) * Math.PI,
      (((i >> 7) + 0.5) / 16 - 0.5) * Math.PI,
    ];
    return (
      1 +
      0.8 *
        [-Math.sin(heading) * Math.cos(height), Math.cos(heading) * Math.cos(height), Math.sin(height), 0][
          i % 4
        ]
    );
  });
  const texture = new THREE.DataTexture(texels, 32, 16, THREE.RGBAFormat, THREE.FloatType);
  return Object.assign(texture, { mapping: THREE.EquirectangularReflectionMapping, needsUpdate: true });
}

/** Skies under which a lone box should be as bright as three.js makes it. */
export const skies: Record<string, (scene: THREE.Scene, target: THREE.Mesh) => unknown> = {
  'ambient and hemisphere lights': (scene) => {
    const light = new THREE.HemisphereLight(0xff0000, 0x0000ff, 4);
    light.position.set(1, 1, 1);
    return scene.add(light, new THREE.AmbientLight(0x00ff00, 2));
  },
  'an environment': (scene) => Object.assign(scene, { environment: compass(), environmentIntensity: 0.5 }),
  'a turned environment, in a mirror': (scene, target) => {
    target.material = new THREE.MeshStandardMaterial({ metalness: 1, roughness: 0.1 });
    scene.environmentRotation.set(0.6, 1, 0);
  },
};

/** The example's renderer, turned on a white box. */
export class Rig {
  readonly #example: Example;
  readonly #picture = new THREE.RenderTarget(SIDE, SIDE, { type: THREE.FloatType });
  readonly #target: THREE.Mesh = new THREE.Mesh(
    new THREE.BoxGeometry(2, 2, 0.4).translate(0, 0, -0.2),
    matte(0xffffff),
  );

  constructor(example: Example) {
    const { renderer, camera, gi } = example;
    this.#example = example;
    renderer.setAnimationLoop(null);
    renderer.setRenderTarget(this.#picture);
    Object.assign(camera, { aspect: 1 }).updateProjectionMatrix();
    camera.position.set(0, 0, 0.5);
    camera.lookAt(0, 0, 0);
    // Few voxels make quick frames.
    gi.configure({ quality: 'fast', voxelSize: 0.08, bounds: { min: [-5, -5, -5], max: [5, 5, 5] } });
  }

  /** What indirect light adds to the target's red before the change, and after. */
  async change(name: string): Promise<number[]> {
    const change = changes[name](this.#clear());
    const added = async (): Promise<number> => (await this.#settled())[0] - (await this.#draw(false))[0];
    const before = await added();
    change();
    return [before, await added()];
  }

  /** The target's colour by three.js, and by voxlight. */
  async sky(name: string): Promise<Color[]> {
    skies[name](this.#clear(), this.#target);
    const lit = await this.#settled();
    return [await this.#draw(false), lit];
  }

  /** The target's red through a `RenderPipeline`, with three.js's pass and with voxlight's. */
  async pipeline(): Promise<number[]> {
    const { renderer, scene, camera, gi } = this.#example;
    lamp(this.#clear(), new THREE.Mesh(cube(), glow()));
    await this.#settled();
    const reds = [];
    for (const picture of [pass(scene, camera), gi.pass()]) {
      const pipeline = new THREE.RenderPipeline(renderer, picture);
      reds.push((await this.#draw(true, () => pipeline.render()))[0]);
    }
    return reds;
  }

  /** The target's colour beside a white lamp of the core's own, which shows a green texture. */
  async liveTexture(): Promise<Color> {
    const { renderer, gi } = this.#example;
    const { device } = renderer.backend as unknown as { device: GPUDevice };
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size: [1, 1], format: 'rgba8unorm', usage });
    device.queue.writeTexture({ texture }, new Uint8Array([0, 255, 0, 255]), {}, [1, 1]);
    const material = gi.core.addMaterial({ baseColor: [0, 0, 0, 1], emission: [20, 20, 20] });
    const mesh = gi.core.addMesh({ positions: cube().toNonIndexed().attributes.position.array });
    const instance = gi.core.addInstance(mesh, material, new THREE.Matrix4().setPosition(NEAR).elements);
    gi.core.copyTexture(material, 'emission', texture);
    this.#clear();
    return this.#settled().finally(() => gi.core.removeInstance(instance));
  }

  /** The target's red beside a lamp, and a mesh that is nowhere. */
  async faultyMesh(): Promise<number> {
    const scene = this.#clear();
    lamp(scene, Object.assign(new THREE.Mesh(cube(), glow()), { name: 'lost' })).position.x = NaN;
    lamp(scene, new THREE.Mesh(cube(), glow()));
    return (await this.#settled())[0];
  }

  #clear(): THREE.Scene {
    return this.#example.scene.clear().add(this.#target);
  }

  async #settled(): Promise<Color> {
    const FRAMES = 4;
    while (this.#example.gi.progress < 1) await this.#draw(true);
    for (let frame = 1; frame < FRAMES; frame++) await this.#draw(true);
    return this.#draw(true);
  }

  /** The mean of the picture. */
  async #draw(isLit: boolean, render = () => this.#example.gi.render()): Promise<Color> {
    const { renderer, gi } = this.#example;
    await new Promise(requestAnimationFrame);
    gi.enabled = isLit;
    render();
    const texels = await renderer.readRenderTargetPixelsAsync(this.#picture, 0, 0, SIDE, SIDE);
    const mean: Color = [0, 0, 0];
    for (let i = 0; i < texels.length; i++) if (i % 4 < 3) mean[i % 4] += texels[i] / SIDE ** 2;
    return mean;
  }
}
