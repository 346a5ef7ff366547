// Lights a glTF file through three.js, by voxlight or by three.js's own VXGINode.

import { EXRExporter } from 'three/addons/exporters/EXRExporter.js';
import { vxgi } from 'three/addons/lighting/vxgi/VXGINode.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { builtinAOContext, builtinIndirectDiffuseContext, mrt, normalView, pass, screenUV } from 'three/tsl';
import * as THREE from 'three/webgpu';
import type { Quality } from 'voxlight';
import { Voxlight } from 'voxlight/three';

export interface Job {
  width: number;
  height: number;
  frames: number;
  camera: number;
  sky: number[];
}

/** `off` has direct and ambient light only. */
export type Method = Quality | 'vxgi' | 'off';

const UP = new THREE.Vector3(0, 1, 0);

async function setUp(job: Job, method: Method, samples: number) {
  const renderer = await new THREE.WebGPURenderer({ reversedDepthBuffer: method !== 'vxgi' }).init();
  renderer.setSize(job.width, job.height);
  renderer.shadowMap.enabled = true;
  THREE.Texture.DEFAULT_ANISOTROPY = samples > 0 ? 16 : 1;
  const gltf = await new GLTFLoader().loadAsync('scene.glb');
  const scene = new THREE.Scene().add(gltf.scene);
  const camera = Object.assign(gltf.cameras[job.camera] as THREE.PerspectiveCamera, {
    aspect: job.width / job.height,
  });
  camera.updateProjectionMatrix();
  scene.background = new THREE.Color().fromArray(job.sky);
  const lights = castShadows(scene);
  scene.add(new THREE.AmbientLight(scene.background, Math.PI));

  const gi =
    method === 'off' || method === 'vxgi'
      ? undefined
      : await Voxlight.create(renderer, scene, camera, { quality: method });
  const picture = gi?.pass({ samples }) ?? pass(scene, camera, { samples });
  if (method === 'vxgi') {
    const prepass = Object.assign(pass(scene, camera).setMRT(mrt({ output: normalView })), {
      transparent: false,
    });
    const peer = vxgi(prepass.getTextureNode('depth'), prepass.getTextureNode(), scene, camera);
    picture.contextNode = builtinAOContext(
      peer.getAONode().sample(screenUV).r,
      builtinIndirectDiffuseContext(peer.getGINode().sample(screenUV)),
    );
  }
  const pipeline = new THREE.RenderPipeline(renderer, picture);
  const { device } = renderer.backend as unknown as { device: GPUDevice };
  const frame = async (): Promise<void> => {
    await new Promise(requestAnimationFrame);
    pipeline.render();
    await device.queue.onSubmittedWorkDone();
  };
  while (gi && gi.progress < 1) await frame();
  return { renderer, picture, lights, frame };
}

function castShadows(scene: THREE.Scene): (THREE.DirectionalLight | THREE.PointLight)[] {
  const { center, radius } = new THREE.Box3().setFromObject(scene).getBoundingSphere(new THREE.Sphere());
  for (const mesh of scene.getObjectsByProperty('isMesh', true) as THREE.Mesh<
    THREE.BufferGeometry,
    THREE.Material
  >[]) {
    mesh.castShadow = mesh.receiveShadow = true;
    mesh.material.shadowSide = THREE.DoubleSide;
  }
  const lights = scene.getObjectsByProperty('isLight', true) as (THREE.DirectionalLight | THREE.PointLight)[];
  for (const light of lights) {
    light.castShadow = true;
    light.shadow.normalBias = radius / 600;
    if (!('isDirectionalLight' in light)) {
      light.shadow.mapSize.setScalar(1024);
      light.shadow.camera.near = 0.05;
      continue;
    }
    light.shadow.mapSize.setScalar(2048);
    light.position.copy(light.getWorldDirection(new THREE.Vector3())).multiplyScalar(radius).add(center);
    light.target.position.copy(center);
    scene.add(light, light.target);
    Object.assign(light.shadow.camera, {
      left: -radius,
      right: radius,
      bottom: -radius,
      top: radius,
      near: 0,
      far: 2 * radius,
    });
  }
  return lights;
}

/** The last frame, as a linear EXR file. */
export async function render(job: Job, method: Method): Promise<number[]> {
  const { renderer, picture, lights, frame } = await setUp(job, method, 4);
  await frame();
  for (const { shadow } of lights) shadow.autoUpdate = false;
  for (let left = job.frames; left > 0; left--) await frame();
  const { width, height } = job;
  const texels = await renderer.readRenderTargetPixelsAsync(picture.renderTarget, 0, 0, width, height);
  // The exporter takes the bottom row first.
  const flipped = texels.map(
    (_, i) => texels[i + 4 * width * (height - 1 - 2 * Math.floor(i / (4 * width)))],
  );
  return [
    ...(await new EXRExporter().parse(
      new THREE.DataTexture(flipped, width, height, THREE.RGBAFormat, THREE.HalfFloatType),
    )),
  ];
}

/** Gives a function that moves the lights, and draws a frame. */
export async function start(job: Job, method: Method): Promise<() => Promise<void>> {
  const { lights, frame } = await setUp(job, method, 0);
  let count = 0;
  return () => {
    count++;
    for (const light of lights) {
      const { target } = light as Partial<THREE.DirectionalLight>;
      if (target) light.position.sub(target.position).applyAxisAngle(UP, 0.01).add(target.position);
      else light.position.x += 0.01 * Math.cos(count / 20);
    }
    return frame();
  };
}
