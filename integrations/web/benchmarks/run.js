// node benchmarks/run.js SCENE.glb --out OUT.exr     renders it with the first method
// node benchmarks/run.js SCENE.glb --methods off,low,vxgi     times each, with moving lights

import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { createServer } from 'vite';
import { launchOptions } from '../tests/browser.js';

/** Compiling and voxelizing are over by then. */
const WARM_FRAMES = 3;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: 'string' },
    methods: { type: 'string', default: 'balanced' },
    size: { type: 'string', default: '640x360' },
    frames: { type: 'string', default: '120' },
    camera: { type: 'string', default: '0' },
    sky: { type: 'string', default: '0,0,0' },
  },
});
const [width, height] = values.size.split('x').map(Number);
const sky = values.sky.split(',').map(Number);
const job = { width, height, sky, frames: Number(values.frames), camera: Number(values.camera) };
const methods = values.methods.split(',');

const server = await createServer({
  root: fileURLToPath(new URL('.', import.meta.url)),
  configFile: false,
  resolve: { tsconfigPaths: true },
  server: { watch: null, hmr: false },
});
await server.listen();
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage();
  page.on(
    'console',
    (message) => ['warning', 'error'].includes(message.type()) && console.error(message.text()),
  );
  await page.route('**/scene.glb', (route) => route.fulfill({ path: positionals[0] }));
  await page.goto(server.resolvedUrls?.local[0] ?? '');
  const scene = await page.evaluateHandle('import("/scene.ts")');
  if (values.out) {
    const bytes = await scene.evaluate((it, [job, method]) => it.render(job, method), [job, methods[0]]);
    writeFileSync(values.out, Uint8Array.from(bytes));
  } else {
    await time(scene);
  }
} finally {
  await browser.close();
  await server.close();
}

/**
 * The methods take turns frame by frame, so that all meet the same load on the machine.
 * @param {import('@playwright/test').JSHandle} scene
 */
async function time(scene) {
  const runs = [];
  for (const method of methods) {
    const draw = await scene.evaluateHandle((it, [job, method]) => it.start(job, method), [job, method]);
    runs.push({ method, draw, times: /** @type {number[]} */ ([]) });
  }
  const session = await browser.newBrowserCDPSession();
  const cpuTime = async () => {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    return processInfo.reduce((sum, process) => sum + 1000 * process.cpuTime, 0);
  };
  for (let frame = -WARM_FRAMES; frame < job.frames; frame++) {
    for (const { draw, times } of runs) {
      const before = await cpuTime();
      await draw.evaluate((it) => it());
      if (frame >= 0) times.push((await cpuTime()) - before);
    }
  }
  for (const { method, times } of runs) {
    const median = times.sort((a, b) => a - b)[times.length >> 1];
    console.log(`${method}: ${median.toFixed(0)} ms of the browser's CPU time a frame`);
  }
}
