import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Vector3 } from 'three/webgpu';
import type { Stage } from './stage.js';

/** In the camera's own axes, by the keys' places, whatever the layout. */
const MOVES: Record<string, Vector3> = {
  KeyW: new Vector3(0, 0, -1),
  KeyS: new Vector3(0, 0, 1),
  KeyA: new Vector3(-1, 0, 0),
  KeyD: new Vector3(1, 0, 0),
  KeyQ: new Vector3(0, -1, 0),
  KeyE: new Vector3(0, 1, 0),
};
// Lengths are shares of the scene's radius.
const SPEED = 0.35;
/** Flying is orbiting about a point this near. */
const PIVOT = 0.001;
/** How far a pinch or a turn of the wheel flies, for each e-fold that it would zoom. */
const ZOOM_STRIDE = 0.6;

/** Moves the camera by mouse, touch and keys. */
export class Pilot {
  readonly controls: OrbitControls;
  readonly #stage: Stage;
  readonly #held = new Set<string>();
  #isFlying = false;

  constructor(stage: Stage, canvas: HTMLElement) {
    this.#stage = stage;
    this.controls = new OrbitControls(stage.camera, canvas);
    this.controls.target = stage.target;
    addEventListener('keydown', ({ code, ctrlKey, metaKey }) => ctrlKey || metaKey || this.#held.add(code));
    addEventListener('keyup', ({ code }) => this.#held.delete(code));
    addEventListener('blur', () => this.#held.clear());
  }

  /** Call it after the stage has placed the camera, too. */
  setFlying(isFlying: boolean): void {
    if (isFlying || this.#isFlying) this.#aim(isFlying ? PIVOT : 0.5);
    this.#isFlying = isFlying;
    Object.assign(
      this.controls,
      isFlying ? { rotateSpeed: -0.3, panSpeed: 0.5 / PIVOT } : { rotateSpeed: 1, panSpeed: 1 },
    );
  }

  advance(seconds: number): void {
    const { camera, target, bounds } = this.#stage;
    const step = new Vector3();
    for (const code of this.#held) if (code in MOVES) step.addScaledVector(MOVES[code], SPEED * seconds);
    if (this.#isFlying)
      step.z += ZOOM_STRIDE * Math.log(this.controls.getDistance() / (PIVOT * bounds.radius));
    step.multiplyScalar(bounds.radius).applyQuaternion(camera.quaternion);
    camera.position.add(step);
    target.add(step);
    if (this.#isFlying) this.#aim(PIVOT);
  }

  #aim(distance: number): void {
    const { camera, target, bounds } = this.#stage;
    camera
      .getWorldDirection(target)
      .multiplyScalar(distance * bounds.radius)
      .add(camera.position);
  }
}
