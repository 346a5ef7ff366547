// node tests/bevy.js SITE     checks Bevy's `room` example, as scripts/check-bevy-web builds it

import { join } from 'node:path';
import { chromium, expect } from '@playwright/test';
import { preview } from 'vite';
import { launchOptions } from './browser.js';

const timeout = 600_000;
const site = process.argv[2];
const viewport = { width: 320, height: 180 };

/**
 * Red over blue on the ceiling, which no direct light reaches. The ambient light is blue, and the rug red.
 * @param {import('@playwright/test').Page} page
 * @param {string} name
 */
async function warmth(page, name) {
  const png = await page.screenshot({ path: join(site, name), timeout });
  return page.evaluate(
    async (bytes) => {
      const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const canvas = new OffscreenCanvas(1, 1).getContext('2d');
      canvas?.drawImage(
        picture,
        0.4 * picture.width,
        0,
        0.2 * picture.width,
        0.05 * picture.height,
        0,
        0,
        1,
        1,
      );
      const [red, , blue] = canvas?.getImageData(0, 0, 1, 1).data ?? [];
      return red / blue;
    },
    [...png],
  );
}

const server = await preview({ configFile: false, build: { outDir: site } });
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage({ viewport });
  /** @type {string[]} */
  const errors = [];
  page.on('console', (message) => {
    if (message.type() === 'error' || /ERROR|is invalid/.test(message.text())) errors.push(message.text());
  });
  await page.goto(server.resolvedUrls?.local[0] ?? '');
  await page.waitForEvent('console', {
    predicate: (message) => errors.length > 0 || message.text().includes('Global illumination is on'),
    timeout,
  });
  expect(errors).toEqual([]);
  await expect.poll(() => warmth(page, 'on.png'), { timeout }).toBeGreaterThan(1.1);
  await page.locator('canvas').press('g', { timeout });
  await expect.poll(() => warmth(page, 'off.png'), { timeout }).toBeLessThan(1);
  expect(errors).toEqual([]);
  console.log(`Bounced light shows, and goes with the key G. The pictures are in ${site}`);
} finally {
  await browser.close();
  await server.close();
}
