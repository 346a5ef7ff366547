import { color, mix, normalWorldGeometry } from 'three/tsl';
import {
  Box3,
  Color,
  DirectionalLight,
  HemisphereLight,
  type Light,
  type Mesh,
  type Object3D,
  PerspectiveCamera,
  Scene,
  Sphere,
  type Texture,
  Vector3,
} from 'three/webgpu';

/** What is on the stage. */
export interface Exhibit {
  root: Object3D;
  /** Without one, the camera takes in the whole. */
  view?: { position: Vector3; target?: Vector3; direction?: Vector3; fov: number };
  /** Advances by so many seconds. */
  animate?: (seconds: number) => void;
}

const SUN = { color: 0xfff6ec, intensity: 7, direction: new Vector3(-0.58, 0.72, 0.38).normalize() };
/** The sky's irradiance, as a share of the sun's. */
const SKYLIGHT = 0.3;
/** Each takes one of a material's sixteen textures. */
const MOST_SHADOWED_LAMPS = 3;

/** The scene, with a camera, a sun and a sky that suit what is in it. */
export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera();
  /** What the camera turns about. */
  readonly target = new Vector3();
  /** Toward the sun. */
  readonly sunDirection = new Vector3();
  readonly bounds = new Sphere();
  exhibit?: Exhibit;
  readonly #sun = new DirectionalLight();
  readonly #sky = new HemisphereLight(0xa8c8ff, 0xb0a898);

  constructor() {
    const sun = this.#sun;
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(2048);
    this.scene.add(sun, sun.target, this.#sky);
    const height = normalWorldGeometry.y.abs().sqrt();
    this.scene.backgroundNode = mix(color(0xdce8f5), color(0x4f8fe8), height);
  }

  /** The exposure at which the sun is as bright as it usually is. */
  get exposure(): number {
    return SUN.intensity / this.#sun.intensity;
  }

  /** Frees the exhibit that was there. */
  show(exhibit: Exhibit): void {
    if (this.exhibit) discard(this.exhibit.root);
    this.exhibit = exhibit;
    this.scene.add(exhibit.root);
    new Box3().setFromObject(exhibit.root).getBoundingSphere(this.bounds);
    this.#light(exhibit.root);
    this.#frame(exhibit.view);
  }

  /** Readies the scene for a frame that comes `seconds` after the last. */
  advance(seconds: number): void {
    const { center, radius } = this.bounds;
    this.exhibit?.animate?.(seconds);
    this.#sun.target.position.copy(center);
    this.#sun.position.copy(center).addScaledVector(this.sunDirection, 2 * radius);
  }

  /** A file's own sun is taken over, so that it can be dragged. */
  #light(root: Object3D): void {
    const [sun, { radius }] = [this.#sun, this.bounds];
    const lights = root.getObjectsByProperty('isLight', true) as (Light & Partial<DirectionalLight>)[];
    const own = lights.find((light) => light.isDirectionalLight && light.intensity > 0);
    this.sunDirection.copy(own?.getWorldDirection(new Vector3()) ?? SUN.direction);
    own?.removeFromParent();
    sun.color = own?.color ?? new Color(SUN.color);
    sun.intensity = own?.intensity ?? SUN.intensity;
    this.#sky.intensity = SKYLIGHT * sun.intensity;
    this.scene.backgroundIntensity = 1 / this.exposure;

    const sides = { left: -radius, right: radius, bottom: -radius, top: radius, near: 0, far: 4 * radius };
    Object.assign(sun.shadow.camera, sides).updateProjectionMatrix();
    sun.shadow.normalBias = (3 * radius) / sun.shadow.mapSize.width;
    for (const lamp of lights.filter((light) => !light.isDirectionalLight).slice(0, MOST_SHADOWED_LAMPS)) {
      lamp.castShadow = true;
      Object.assign(lamp.shadow?.camera ?? {}, { near: radius / 200, far: 2 * radius });
      Object.assign(lamp.shadow ?? {}, { normalBias: radius / 300 });
    }
    for (const mesh of root.getObjectsByProperty('isMesh', true) as Mesh[]) {
      mesh.receiveShadow = true;
      mesh.castShadow = ![mesh.material].flat().some((it) => 'transmission' in it && it.transmission);
    }
  }

  #frame(view: Exhibit['view']): void {
    const [{ camera, target }, { center, radius }] = [this, this.bounds];
    camera.position.copy(view?.position ?? new Vector3(0.8, 0.9, 2.2).multiplyScalar(radius).add(center));
    target.copy(
      view?.target ??
        view?.direction
          ?.clone()
          .setLength(radius / 2)
          .add(camera.position) ??
        center,
    );
    camera.lookAt(target);
    Object.assign(camera, { fov: view?.fov ?? 45, near: radius / 500, far: radius * 50 });
    camera.updateProjectionMatrix();
  }
}

function discard(root: Object3D): void {
  root.removeFromParent();
  root.traverse((object) => {
    const { geometry, material = [] } = object as Partial<Mesh>;
    const materials = [material].flat();
    const textures = materials.flatMap(Object.values).filter((value): value is Texture => value?.isTexture);
    for (const part of [geometry, ...materials, ...textures, object as { dispose?(): void }])
      part?.dispose?.();
  });
}
