import type { Browser, Page } from '@playwright/test';
import { decode } from 'fast-png';

export interface Visit {
  page: Page;
  /** What the console has complained of, WebGPU's validation included, and requests to other sites. */
  problems: string[];
}

export async function visit(
  browser: Browser,
  url: string,
  viewport: { width: number; height: number },
  prepare?: () => void,
): Promise<Visit> {
  const page = await browser.newPage({ viewport });
  const problems: string[] = [];
  page.on(
    'console',
    (message) => ['warning', 'error'].includes(message.type()) && problems.push(message.text()),
  );
  page.on('pageerror', (error) => problems.push(error.message));
  page.on(
    'request',
    (request) => new URL(request.url()).origin === new URL(url).origin || problems.push(request.url()),
  );
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);
  return { page, problems };
}

/** The mean colour, from 0 to 255, that the screen shows around a point. Its coordinates run from 0 to 1. */
export async function colorAt(
  page: Page,
  x: number,
  y: number,
): Promise<{ red: number; green: number; blue: number }> {
  const { width, height } = page.viewportSize() ?? { width: 0, height: 0 };
  const clip = { x: x * width - 2, y: y * height - 2, width: 4, height: 4 };
  const { data, channels } = decode(
    await page.screenshot({ clip, style: '#panel, #message { display: none }' }),
  );
  const mean = (channel: number): number =>
    [...data].filter((_, i) => i % channels === channel).reduce((a, b) => a + b) / (data.length / channels);
  return { red: mean(0), green: mean(1), blue: mean(2) };
}
