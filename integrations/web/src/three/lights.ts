import {
  type DirectionalLight,
  Matrix4,
  type Object3D,
  type PointLight,
  type RectAreaLight,
  type SpotLight,
  type Light as ThreeLight,
  Vector3,
} from 'three/webgpu';
import type { Light } from '../index.js';

export function positionOf(object: Object3D): Vector3 {
  return new Vector3().setFromMatrixPosition(object.matrixWorld);
}

/** Undefined for a light that is part of the sky, or of a kind that the core lacks. */
export function describeLight(light: ThreeLight): Light | undefined {
  const strength = light.intensity * (light.userData.voxlight?.strength ?? 1);
  const scaled = (factor: number): number[] =>
    light.color.toArray().map((channel) => channel * strength * factor);
  const [intensity, position] = [scaled(1), positionOf(light).toArray()];
  const aim = (target?: Object3D): number[] =>
    (target ? positionOf(target) : new Vector3()).sub(positionOf(light)).toArray();
  if ('isDirectionalLight' in light || 'isSunLight' in light) {
    return { kind: 'directional', intensity, direction: aim((light as Partial<DirectionalLight>).target) };
  }
  if ('isPointLight' in light) {
    return { kind: 'point', intensity, position, range: (light as PointLight).distance || undefined };
  }
  if ('isSpotLight' in light) {
    const { angle, penumbra, distance, target } = light as SpotLight;
    const cone = { innerAngle: angle * (1 - penumbra), outerAngle: angle };
    return {
      kind: 'spot',
      intensity,
      position,
      direction: aim(target),
      range: distance || undefined,
      ...cone,
    };
  }
  if ('isRectAreaLight' in light) {
    // Its intensity is a radiance, and its scale is ignored.
    const { width, height } = light as RectAreaLight;
    const rotation = new Matrix4().extractRotation(light.matrixWorld);
    const axis = (column: number, length: number): number[] =>
      new Vector3().setFromMatrixColumn(rotation, column).multiplyScalar(length).toArray();
    const sides = { halfWidth: axis(0, width / 2), halfHeight: axis(1, height / 2) };
    return {
      kind: 'rectangle',
      intensity: scaled(width * height),
      position,
      direction: axis(2, -1),
      ...sides,
    };
  }
  return undefined;
}
