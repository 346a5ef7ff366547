import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: here('page'),
  // The built page works from any folder of any static host.
  base: './',
  resolve: { tsconfigPaths: true },
  build: { chunkSizeWarningLimit: 2000 },
});
