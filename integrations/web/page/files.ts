import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import {
  AnimationMixer,
  Box3,
  LoadingManager,
  type PerspectiveCamera,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Exhibit } from './stage.js';

const draco = new DRACOLoader();
const ktx2 = new KTX2Loader();

/** The files of a drop, with those in its folders. Call it before the event's handler returns. */
export async function filesOf({ items }: DataTransfer): Promise<File[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? filesUnder(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) return [await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends))];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
}

/** Reads the glTF file among `files`. What it refers to comes from the others, and never from the network. */
export async function load(
  files: File[],
  renderer: WebGPURenderer,
  onProgress: (share: number) => void,
): Promise<Exhibit> {
  const main = files.find((file) => /\.(glb|gltf)$/i.test(file.name));
  if (!main) throw new Error('there is no .glb or .gltf file');
  const urls: string[] = [];
  const missing = new Set<string>();
  const manager = new LoadingManager(undefined, (_, loaded, total) => onProgress(loaded / total));
  manager.setURLModifier((url) => {
    if (/^(blob|data):/.test(url)) return url;
    const name = url.split(/[/\\]/).pop() ?? '';
    const file = files.find((it) =>
      [it.name, encodeURIComponent(it.name), encodeURI(it.name)].includes(name),
    );
    if (!file) missing.add(name);
    urls.push(URL.createObjectURL(file ?? new Blob()));
    return urls[urls.length - 1];
  });
  const loader = new GLTFLoader(manager)
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader(draco)
    .setKTX2Loader(ktx2.detectSupport(renderer));
  const gltf = await loader.parseAsync(await main.arrayBuffer(), '').catch((error: unknown) => error);
  urls.forEach(URL.revokeObjectURL);
  if (missing.size > 0) throw new Error(`drop ${[...missing].join(', ')} with it, or its whole folder`);
  if (gltf instanceof Error) throw new Error(`it is damaged, or is not glTF 2 (${gltf.message})`);
  return exhibit(gltf as GLTF);
}

function exhibit({ scene: root, cameras, animations }: GLTF): Exhibit {
  const size = root ? new Box3().setFromObject(root).getSize(new Vector3()).length() : 0;
  if (!(size > 0 && size < Infinity)) throw new Error('it has nothing to draw');
  const camera = cameras.find((it): it is PerspectiveCamera => 'fov' in it);
  const view = camera && {
    position: camera.getWorldPosition(new Vector3()),
    direction: camera.getWorldDirection(new Vector3()),
    fov: camera.fov,
  };
  const mixer = new AnimationMixer(root);
  if (animations.length > 0) mixer.clipAction(animations[0]).play();
  return { root, view, animate: (seconds) => mixer.update(seconds) };
}
