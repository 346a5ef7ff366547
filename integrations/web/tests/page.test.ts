// Drives the built page as a visitor would.

import { expect, type Page, test } from '@playwright/test';
import { BoxGeometry } from 'three';
import { build, type PreviewServer, preview } from 'vite';
import { colorAt, visit } from './visit.js';

/** The devices that the page has opened. */
declare const devices: GPUDevice[];

/**
 * A white floor, and on its left a red wall that faces +X. The camera looks down on the floor, with the
 * wall's top at a quarter of its width. The sun starts low along +X, where it lights the wall.
 */
function yard(bufferUri?: string): string {
  const corners = new BoxGeometry().toNonIndexed().attributes.position;
  const bytes = Buffer.from(corners.array.buffer);
  const matte = (baseColorFactor: number[]) => ({
    pbrMetallicRoughness: { baseColorFactor, metallicFactor: 0 },
  });
  return JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0, 1, 2, 3] }],
    nodes: [
      { mesh: 0, scale: [5, 0.1, 5] },
      { mesh: 1, scale: [0.6, 2, 4], translation: [-0.9, 1, 0] },
      { camera: 0, translation: [0, 6, 0], rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] },
      { rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2], extensions: { KHR_lights_punctual: { light: 0 } } },
    ],
    cameras: [{ type: 'perspective', perspective: { yfov: 0.6, znear: 0.1 } }],
    extensionsUsed: ['KHR_lights_punctual'],
    extensions: { KHR_lights_punctual: { lights: [{ type: 'directional', intensity: 100_000 }] } },
    meshes: [0, 1].map((material) => ({ primitives: [{ attributes: { POSITION: 0 }, material }] })),
    materials: [matte([0.5, 0.5, 0.5, 1]), matte([0.9, 0.02, 0.02, 1])],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: corners.count,
        type: 'VEC3',
        min: [-0.5, -0.5, -0.5],
        max: [0.5, 0.5, 0.5],
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [
      {
        byteLength: bytes.length,
        uri: bufferUri ?? `data:application/octet-stream;base64,${bytes.toString('base64')}`,
      },
    ],
  });
}

let server: PreviewServer;
let url: string;
let page: Page;
let problems: string[];

async function drop(name: string, text: string): Promise<void> {
  await page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, text],
  );
}

/** The floor beside the wall is red by its bounce, or else blue from the sky. */
async function expectBounce(isThere: boolean): Promise<void> {
  const redness = expect.poll(() => colorAt(page, 0.5, 0.5).then(({ red, blue }) => red - blue), {
    intervals: [300],
  });
  await (isThere ? redness.toBeGreaterThan(40) : redness.toBeLessThan(-10));
}

async function dragSunTo(x: number): Promise<void> {
  const dial = page.locator('#sun');
  const { width } = (await dial.boundingBox()) ?? { width: 0 };
  await dial.dragTo(dial, { targetPosition: { x: x * width, y: width / 2 } });
}

test.describe.configure({ mode: 'serial' });

test.beforeAll(async ({ browser }) => {
  await build({ logLevel: 'warn' });
  server = await preview();
  url = server.resolvedUrls?.local[0] ?? '';
  ({ page, problems } = await visit(
    browser,
    `${url}?quality=low&resolution=0.1&run=64x36x2`,
    { width: 720, height: 540 },
    () => {
      const { requestDevice } = GPUAdapter.prototype;
      Object.assign(window, { devices: [] });
      GPUAdapter.prototype.requestDevice = async function (descriptor) {
        return devices[devices.push(await requestDevice.call(this, descriptor)) - 1];
      };
    },
  ));
});

test.afterEach(() => expect(problems).toEqual([]));

test.afterAll(async () => {
  await page.close();
  await server.close();
});

test('shows progress, and then the time of each pass', async () => {
  await expect(page.locator('#progress')).toContainText('Compiling');
  await expect(page.locator('#progress')).toBeHidden();
  await expect(page.locator('#message')).toBeHidden({ timeout: 1 });
  await expect(page.locator('#times')).toContainText(/gi\.\S+ ms/);
});

test("times a fixed run, and gives the GPU's name", async () => {
  await page.getByText('Time it').click();
  await expect(page.locator('#report')).toContainText(/swiftshader.*64 × 36.*GI on the GPU +[1-9]/s);
  await page.getByText('Close').click();
});

test('a dropped file in lux has bounced light, unless that is switched off', async () => {
  await drop('yard.gltf', yard());
  await expectBounce(true);
  await page.getByLabel('Global illumination').uncheck();
  await expectBounce(false);
  await page.getByLabel('Global illumination').check();
  await expectBounce(true);
});

test('the bounce follows the sun', async () => {
  await dragSunTo(0.02);
  await expectBounce(false);
  await dragSunTo(0.98);
  await expectBounce(true);
});

test('a bad file gets a message that names the cause, and leaves the scene', async () => {
  await drop('notes.txt', 'Hello');
  await expect(page.locator('#message')).toContainText('there is no .glb or .gltf file');
  await drop('cut.gltf', yard().slice(0, 200));
  await expect(page.locator('#message')).toContainText('it is damaged');
  await drop('alone.gltf', yard('<b>yard.bin'));
  await expect(page.locator('#message')).toContainText('drop <b>yard.bin with it');
  await page.locator('#message').click();
  await expectBounce(true);
});

test('shows the voxels', async () => {
  await page.getByLabel('Show').selectOption('albedo');
  await expect
    .poll(() => colorAt(page, 0.5, 0.5).then(({ red, blue }) => red > 50 && Math.abs(red - blue) < 5))
    .toBe(true);
  await page.getByLabel('Show').selectOption('picture');
});

test('keeps its light through a resize and a change of quality', async () => {
  await page.getByLabel('Quality').selectOption('fast');
  await page.setViewportSize({ width: 810, height: 570 });
  await expect(page.locator('#canvas')).toHaveAttribute('width', /^8[12]$/);
  await expectBounce(true);
});

test('the bounce goes with a mesh that is removed', async () => {
  await page.mouse.click(200, 285);
  await page.getByText('Remove').click();
  await expectBounce(false);
});

test('says that the device is lost', async () => {
  await page.evaluate(() => devices[0].destroy());
  await expect(page.locator('#message')).toContainText('The GPU was lost');
});

test('says that a browser has no WebGPU', async ({ browser }) => {
  const without = await visit(browser, url, { width: 320, height: 240 }, () =>
    Reflect.deleteProperty(Navigator.prototype, 'gpu'),
  );
  await expect(without.page.locator('#message')).toContainText('This browser has no WebGPU');
  expect(without.problems).toEqual([]);
  await without.page.close();
});
