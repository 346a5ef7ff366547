import { Vector3 } from 'three/webgpu';
import { courtyard } from './courtyard.js';
import { showProgress } from './notices.js';
import { milliseconds, Tally } from './times.js';
import type { Viewer } from './viewer.js';

const UP = new Vector3(0, 1, 0);
const FRAME_SECONDS = 1 / 60;
/** Radians a second. */
const SUN_SPEED = 0.2;

/** The courtyard, with its things and its sun moving. The later half of the frames is timed. */
export async function timedRun(
  viewer: Viewer,
  width: number,
  height: number,
  frames: number,
): Promise<string> {
  const { stage, gi, device } = viewer;
  viewer.show(courtyard());
  viewer.resize(width, height);
  while (gi.progress < 1) await viewer.frame(0);

  const [tally, timed] = [new Tally(), Math.ceil(frames / 2)];
  let wallTime = 0;
  for (let left = frames; left > 0; left--) {
    showProgress('Timing', 1 - left / frames);
    gi.core.onTimes = left <= timed ? (times) => tally.add(times) : undefined;
    stage.sunDirection.applyAxisAngle(UP, SUN_SPEED * FRAME_SECONDS);
    const time = await viewer.frame(FRAME_SECONDS);
    if (left <= timed) wallTime += time;
  }

  const { vendor, architecture, device: model, description, isFallbackAdapter } = device.adapterInfo;
  const name = [vendor, architecture, model, description, isFallbackAdapter && '(software)'].filter(Boolean);
  const rows = [
    ['GPU', name.join(' ') || 'not named by this browser'],
    ['Browser', navigator.userAgent],
    [
      'Run',
      `courtyard, ${viewer.quality}, ${width} × ${height}, mean of the last ${timed} of ${frames} frames`,
    ],
    ['Whole frame', `${milliseconds(wallTime / timed)}, from its start until the GPU is idle`],
    ['GI memory', `${Math.round(gi.core.stats.bytes / 1e6)} MB`],
    ['GI on the GPU', tally.frames > 0 ? milliseconds(tally.total) : 'this browser has no timestamps'],
    ...tally.means.map(([pass, time]) => [`  ${pass}`, milliseconds(time)]),
  ];
  return rows.map(([name, value]) => name.padEnd(24) + value).join('\n');
}
