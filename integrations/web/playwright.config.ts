import { defineConfig } from '@playwright/test';
import { launchOptions } from './tests/browser.js';

// A software device takes most of a minute to compile the kernels, so each file's tests share a page.
export default defineConfig({
  testDir: 'tests',
  workers: 1,
  reporter: 'list',
  forbidOnly: true,
  timeout: 600_000,
  expect: { timeout: 150_000 },
  use: { launchOptions },
});
