// Installs the tarball in a new Vite project, runs the README's example there, and changes its scene.

import { execSync } from 'node:child_process';
import {
  copyFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, type JSHandle, type Page, test } from '@playwright/test';
import { build, createServer, type ViteDevServer } from 'vite';
import { changes, type Example, type Rig, skies } from './cases.js';
import { colorAt, visit } from './visit.js';

const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

let project: string;
let tarball: string;
let server: ViteDevServer;
let page: Page;
let problems: string[];
let example: JSHandle<Example>;
let rig: JSHandle<Rig>;

test.describe.configure({ mode: 'serial' });

test.beforeAll(async ({ browser }) => {
  project = mkdtempSync(join(tmpdir(), 'voxlight-'));
  const run = (command: string, cwd = project): string => execSync(command, { cwd, encoding: 'utf8' }).trim();
  const [packed] = JSON.parse(run(`npm pack --json --ignore-scripts "${process.cwd()}"`));
  tarball = join(project, packed.filename);
  run(
    `npm init --yes && npm install --prefer-offline --no-audit --no-fund ./${packed.filename} three@${devDependencies.three}`,
  );

  const code = /```js\n(.*?)```/s.exec(readFileSync('README.md', 'utf8'))?.[1];
  writeFileSync(join(project, 'main.js'), `${code}export { renderer, scene, camera, gi };`);
  writeFileSync(
    join(project, 'index.html'),
    '<link rel="icon" href="data:,"><body style="margin: 0"><script type="module" src="main.js"></script>',
  );
  copyFileSync('tests/cases.ts', join(project, 'cases.ts'));
  server = await (
    await createServer({
      root: project,
      logLevel: 'warn',
      optimizeDeps: { entries: ['main.js', 'cases.ts'] },
    })
  ).listen();
  ({ page, problems } = await visit(browser, server.resolvedUrls?.local[0] ?? '', { width: 48, height: 32 }));
  example = await page.evaluateHandle('import("/main.js")');
});

test.afterEach(() => expect(problems).toEqual([]));

test.afterAll(async () => {
  await page.close();
  await server.close();
  rmSync(project, { recursive: true });
});

test('the tarball is under 500 KB', () => {
  expect(statSync(tarball).size).toBeLessThan(500_000);
});

test('a build of the example has the module', async () => {
  await build({ root: project, logLevel: 'error' });
  expect(readdirSync(join(project, 'dist/assets'))).toContainEqual(
    expect.stringMatching(/^voxlight.*\.wasm$/),
  );
});

test("the example's lamp lights its floor", async () => {
  await expect.poll(() => colorAt(page, 0.5, 0.65).then(({ red, blue }) => red - blue)).toBeGreaterThan(20);
  rig = await example.evaluateHandle(
    async (example, path): Promise<Rig> => new (await import(path)).Rig(example),
    '/cases.ts',
  );
});

for (const name of Object.keys(changes)) {
  test(`follows ${name}`, async () => {
    const [before, after] = await rig.evaluate((rig, name) => rig.change(name), name);
    expect(before).toBeGreaterThan(0.3);
    expect(after).toBeLessThan(0.1 * before);
  });
}

test('lights a pass of a RenderPipeline', async () => {
  const [plain, lit] = await rig.evaluate((rig) => rig.pipeline());
  expect(plain).toBe(0);
  expect(lit).toBeGreaterThan(0.3);
});

test('takes a texture from GPU memory', async () => {
  const [red, green] = await rig.evaluate((rig) => rig.liveTexture());
  expect(green).toBeGreaterThan(0.3);
  expect(red).toBeLessThan(0.1 * green);
});

test('names a faulty mesh once, and lights the rest', async () => {
  expect(await rig.evaluate((rig) => rig.faultyMesh())).toBeGreaterThan(0.3);
  expect(problems.splice(0)).toEqual([expect.stringMatching(/Mesh "lost".*finite/)]);
});

for (const name of Object.keys(skies)) {
  test(`agrees with three.js in the open under ${name}`, async () => {
    const [theirs, ours] = await rig.evaluate((rig, name) => rig.sky(name), name);
    for (const channel of [0, 1, 2])
      expect(Math.abs(ours[channel] - theirs[channel]), `${ours} against ${theirs}`).toBeLessThan(
        0.05 * Math.max(...theirs),
      );
  });
}

test('refuses bad input by name', async () => {
  const messages = await example.evaluate(({ gi: { core } }) => {
    const mesh = core.addMesh({ positions: new Float32Array(9) });
    core.removeMesh(mesh);
    const calls = [
      () => core.addMesh({ positions: [0, 0] }),
      () => core.addMesh({ positions: new Float32Array(9), indices: [0, 1, 7] }),
      () => core.addImage({ width: 2, height: 2, data: [0, 0, 0, 0] }),
      () => core.addMaterial({ emission: [1, 1] }),
      () => core.setLights([{ kind: 'point', position: [0, 0, 0] } as never]),
      () => core.setSettings({ quality: 'best' as never }),
      () => core.removeMesh(mesh),
    ];
    return calls.map((call) => {
      try {
        return call();
      } catch (error) {
        return String(error);
      }
    });
  });
  const causes = [
    /positions: expected a multiple of 3/,
    /vertex 7/,
    /size does not match/,
    /emission: expected 3/,
    /intensity is missing/,
    /quality: expected one of .*fast/,
    /mesh has been removed/,
  ];
  expect(messages).toEqual(causes.map((cause) => expect.stringMatching(cause)));
});
