import { Spherical, Vector2, type Vector3 } from 'three/webgpu';
import { element } from './notices.js';

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-0.05, 0],
  ArrowRight: [0.05, 0],
  ArrowUp: [0, -0.05],
  ArrowDown: [0, 0.05],
};

/** A map of the sky, with the zenith in its middle, the horizon round its rim and −Z at the top. */
export class SunDial {
  readonly #direction: Vector3;

  constructor(direction: Vector3) {
    this.#direction = direction;
    const dial = element('#sun');
    dial.onpointerdown = (event) => {
      dial.setPointerCapture(event.pointerId);
      dial.onpointermove?.(event);
    };
    dial.onpointermove = ({ pointerId, clientX, clientY }) => {
      if (!dial.hasPointerCapture(pointerId)) return;
      const { x, y, width } = dial.getBoundingClientRect();
      this.#move(new Vector2(clientX - x, clientY - y).divideScalar(width / 2).subScalar(1));
    };
    dial.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      this.#move(this.#place().add(new Vector2(...ARROWS[event.key])));
    };
  }

  draw(): void {
    const { x, y } = this.#place().clampLength(0, 1);
    Object.assign(element('#sun i').style, { left: `${50 + 50 * x}%`, top: `${50 + 50 * y}%` });
  }

  #place(): Vector2 {
    const { phi, theta } = new Spherical().setFromVector3(this.#direction);
    return new Vector2(Math.sin(theta), Math.cos(theta)).multiplyScalar(phi / (Math.PI / 2));
  }

  #move(place: Vector2): void {
    this.#direction.setFromSphericalCoords(
      1,
      (Math.min(place.length(), 1) * Math.PI) / 2,
      Math.atan2(place.x, place.y),
    );
  }
}
