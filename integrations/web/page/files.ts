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
import { reasonOf } from './notices.js';
import type { Exhibit } from './stage.js';

const draco = new DRACOLoader();
const ktx2 = new KTX2Loader();

/** A file, and its path from the top of the drop. */
export type Dropped = [path: string, file: File];

export function loose(file: File): Dropped {
  return [`/${file.name}`, file];
}

/** The files of a drop, with those in its folders. Call it before the event's handler returns. */
export async function filesOf({ items }: DataTransfer): Promise<Dropped[]> {
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : file ? [loose(file)] : [];
  });
  return (await Promise.all(found)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<Dropped[]> {
  if (entry.isFile) {
    return [[entry.fullPath, await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends))]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: Dropped[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
}

/** The file at `uri` from `base`. Files that are picked by hand have no folders, so a unique name will do. */
function find(files: Dropped[], base: string, uri: string): File | undefined {
  // Some exporters leave names unescaped.
  const escaped = uri.replace(/%(?![\da-f]{2})|[#?]/gi, encodeURIComponent);
  const folder = base.split('/').map(encodeURIComponent).join('/');
  const wanted = decodeURIComponent(new URL(escaped, `file://${folder}`).pathname);
  const namesakes = files.filter(([, { name }]) => wanted.endsWith(`/${name}`));
  return (namesakes.length === 1 ? namesakes[0] : namesakes.find(([path]) => path === wanted))?.[1];
}

/** Reads the glTF file among `files`. What it refers to comes from the others, and never from the network. */
export async function load(
  files: Dropped[],
  renderer: WebGPURenderer,
  onProgress: (share: number) => void,
): Promise<Exhibit> {
  const [base, main] = files.find(([path]) => /\.(glb|gltf)$/i.test(path)) ?? [];
  if (!base || !main) throw new Error('there is no .glb or .gltf file');
  const urls: string[] = [];
  const missing = new Set<string>();
  const manager = new LoadingManager(undefined, (_, loaded, total) => onProgress(loaded / total));
  manager.setURLModifier((uri) => {
    if (/^(blob|data):/.test(uri)) return uri;
    const file = find(files, base, uri);
    if (!file) missing.add(uri);
    urls.push(URL.createObjectURL(file ?? new Blob()));
    return urls[urls.length - 1];
  });
  const loader = new GLTFLoader(manager)
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader(draco)
    .setKTX2Loader(ktx2.detectSupport(renderer));
  const [read] = await Promise.allSettled([loader.parseAsync(await main.arrayBuffer(), '')]);
  urls.forEach(URL.revokeObjectURL);
  if (missing.size > 0) throw new Error(`drop ${[...missing].join(', ')} with it, or its whole folder`);
  if (read.status === 'rejected')
    throw new Error(`it is damaged, or is not glTF 2 (${reasonOf(read.reason)})`);
  return exhibit(read.value);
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
  // WebGPU has no such primitive, and three.js would say so in every frame.
  for (const loop of root.getObjectsByProperty('isLineLoop', true)) loop.visible = false;
  const mixer = new AnimationMixer(root);
  if (animations.length > 0) mixer.clipAction(animations[0]).play();
  return { root, view, animate: (seconds) => mixer.update(seconds) };
}
