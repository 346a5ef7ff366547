// Builds this crate, and puts the module beside the sources and the built package.

import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync } from 'node:fs';

const command = 'build --locked --profile web --target wasm32-unknown-unknown --features module';
const messages = execFileSync('cargo', [...command.split(' '), '--message-format=json-render-diagnostics'], {
  cwd: new URL('.', import.meta.url),
  encoding: 'utf8',
  stdio: ['ignore', 'pipe', 'inherit'],
});
/** @type {string[]} */
const files = messages
  .trim()
  .split('\n')
  .flatMap((line) => JSON.parse(line).filenames ?? []);
const module = files.find((file) => file.endsWith('.wasm'));
if (!module) throw new Error('cargo built no module');

for (const folder of ['../src/', '../dist/'].map((path) => new URL(path, import.meta.url))) {
  mkdirSync(folder, { recursive: true });
  copyFileSync(module, new URL('voxlight.wasm', folder));
}
