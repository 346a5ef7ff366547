import { execSync } from 'node:child_process';

/** The Chromium on the path, or the one that `CHROMIUM` names, with WebGPU on its software device. */
export const launchOptions = {
  executablePath:
    process.env.CHROMIUM ?? execSync('command -v chromium || command -v chromium-browser').toString().trim(),
  args: [
    '--enable-unsafe-webgpu',
    '--enable-features=Vulkan',
    '--use-vulkan=swiftshader',
    '--use-angle=swiftshader',
    '--use-webgpu-adapter=swiftshader',
  ],
};
