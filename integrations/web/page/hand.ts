import { TransformControls } from 'three/addons/controls/TransformControls.js';
import { type Object3D, Raycaster, Vector2 } from 'three/webgpu';
import { element } from './notices.js';
import type { Pilot } from './pilot.js';
import type { Stage } from './stage.js';

/** A press that moves less than this many pixels is a click. */
const CLICK_SLOP = 5;

/** Picks a thing with a click, to move or remove it. */
export class Hand {
  readonly #gizmo: TransformControls;
  readonly #remove = element<HTMLButtonElement>('#remove');

  constructor(stage: Stage, pilot: Pilot, canvas: HTMLElement) {
    const gizmo = new TransformControls(stage.camera, canvas);
    this.#gizmo = gizmo;
    stage.scene.add(gizmo.getHelper());
    gizmo.addEventListener('dragging-changed', () => {
      pilot.controls.enabled = !gizmo.dragging;
    });

    let pressed: Vector2 | undefined;
    canvas.addEventListener('pointerdown', ({ offsetX, offsetY, button }) => {
      pressed = button === 0 && !gizmo.dragging ? new Vector2(offsetX, offsetY) : undefined;
    });
    canvas.addEventListener('pointerup', ({ offsetX: x, offsetY: y }) => {
      if (!pressed || pressed.distanceTo(new Vector2(x, y)) > CLICK_SLOP || !stage.exhibit) return;
      const ray = new Raycaster();
      ray.setFromCamera(
        new Vector2((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight),
        stage.camera,
      );
      const picked = ray.intersectObject(stage.exhibit.root)[0]?.object;
      this.hold(picked === gizmo.object ? undefined : picked);
    });
    this.#remove.onclick = () => {
      gizmo.object?.removeFromParent();
      this.hold(undefined);
    };
    addEventListener('keydown', ({ key }) => {
      if (key === 'Delete') this.#remove.click();
      if (key === 'Escape') this.hold(undefined);
    });
  }

  hold(object: Object3D | undefined): void {
    if (object) this.#gizmo.attach(object);
    else this.#gizmo.detach();
    this.#remove.disabled = !object;
  }
}
