import type { Quality, VoxelColors } from 'voxlight';
import { courtyard } from './courtyard.js';
import { type Dropped, filesOf, load, loose } from './files.js';
import { Hand } from './hand.js';
import { element, hideProgress, reasonOf, showMessage, showProgress } from './notices.js';
import { Pilot } from './pilot.js';
import { SunDial } from './sun-dial.js';
import { timedRun } from './timed-run.js';
import { showTimes, Tally } from './times.js';
import { Viewer } from './viewer.js';

/** A dense screen would otherwise ask a laptop for eight million. */
const MOST_PIXELS = 1920 * 1080;
const LONGEST_STEP_SECONDS = 0.1;
const TIMES_INTERVAL_MS = 500;

const canvas = element<HTMLCanvasElement>('#canvas');
const form = element<HTMLFormElement>('#controls');
const query = new URLSearchParams(location.search);

function control(name: string): HTMLInputElement {
  return element(`#controls [name=${name}]`);
}

/** The address may set any control, as in `?quality=fast&animation=off`. */
function presetControls(): void {
  for (const input of form.querySelectorAll<HTMLInputElement>('[name]')) {
    const [preset, usual] = [query.get(input.name), input.value];
    if (preset === null) continue;
    if (input.type === 'checkbox') input.checked = preset !== 'off';
    else input.value = preset;
    input.value ||= usual;
  }
  element<HTMLDetailsElement>('#panel').open = innerWidth >= 600;
}

class Page {
  readonly #viewer: Viewer;
  readonly #pilot: Pilot;
  readonly #hand: Hand;
  readonly #dial: SunDial;
  /** Work that has the viewer to itself, between two frames. */
  readonly #tasks: (() => Promise<void>)[] = [];
  #tally = new Tally();

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    this.#pilot = new Pilot(viewer.stage, canvas);
    this.#hand = new Hand(viewer.stage, this.#pilot, canvas);
    this.#dial = new SunDial(viewer.stage.sunDirection);
    viewer.show(courtyard());
    this.#applyControls();

    const picker = element<HTMLInputElement>('#files');
    form.oninput = () => this.#tasks.push(async () => this.#applyControls());
    element('#open').onclick = () => picker.click();
    picker.onchange = () => {
      this.#open(Promise.resolve([...(picker.files ?? [])].map(loose)));
      picker.value = '';
    };
    addEventListener('drop', ({ dataTransfer }) => dataTransfer && this.#open(filesOf(dataTransfer)));
    element('#measure').onclick = () => this.#tasks.push(() => this.#measure());
    element('#copy').onclick = () => navigator.clipboard.writeText(element('#report pre').textContent);
    setInterval(() => {
      if (this.#tally.frames > 0 || !viewer.gi.enabled) showTimes(this.#tally);
      this.#tally = new Tally();
    }, TIMES_INTERVAL_MS);
  }

  /** Runs until the device is lost. At most two frames are in flight, so a slow GPU does not fall behind. */
  async run(): Promise<GPUDeviceLostInfo> {
    const { device, gi } = this.#viewer;
    let loss: GPUDeviceLostInfo | undefined;
    device.lost.then((info) => {
      loss = info;
    });
    let [last, earlierFrame] = [performance.now(), Promise.resolve()];
    while (!loss) {
      for (const task of this.#tasks.splice(0)) await task();
      const now = await new Promise(requestAnimationFrame);
      this.#draw(Math.min(Math.max(now - last, 0) / 1000, LONGEST_STEP_SECONDS));
      if (gi.enabled && gi.progress < 1) showProgress('Compiling the lighting', gi.progress);
      else hideProgress();
      last = now;
      const frame = device.queue.onSubmittedWorkDone().catch(() => undefined);
      await earlierFrame;
      earlierFrame = frame;
    }
    return loss;
  }

  #draw(seconds: number): void {
    const { clientWidth: width, clientHeight: height } = canvas;
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height)));
    const pixels = (length: number): number =>
      Math.ceil(length * density * control('resolution').valueAsNumber) || 1;
    this.#viewer.resize(pixels(width), pixels(height));
    this.#pilot.advance(seconds);
    this.#dial.draw();
    this.#viewer.draw(control('animation').checked ? seconds : 0);
  }

  #applyControls(): void {
    const [viewer, shown] = [this.#viewer, control('show').value];
    viewer.voxels = shown === 'picture' ? undefined : (shown as VoxelColors);
    viewer.gi.enabled = control('gi').checked || Boolean(viewer.voxels);
    viewer.gi.core.onTimes = (times) => this.#tally.add(times);
    viewer.quality = control('quality').value as Quality;
    viewer.exposure = control('exposure').valueAsNumber;
    this.#pilot.setFlying(control('camera').value === 'fly');
  }

  #open(files: Promise<Dropped[]>): void {
    this.#tasks.push(async () => {
      const onProgress = (share?: number): void => showProgress('Reading the file', share);
      showMessage('');
      onProgress();
      try {
        const exhibit = await load(await files, this.#viewer.renderer, onProgress);
        this.#hand.hold(undefined);
        this.#viewer.show(exhibit);
        this.#applyControls();
      } catch (error) {
        showMessage(`That cannot be opened: ${reasonOf(error)}.`);
      }
    });
  }

  async #measure(): Promise<void> {
    const [width, height, frames] = /^[1-9]\d*x[1-9]\d*x[1-9]\d*$/
      .exec(query.get('run') ?? '')?.[0]
      .split('x')
      .map(Number) ?? [1920, 1080, 300];
    this.#hand.hold(undefined);
    this.#viewer.voxels = undefined;
    this.#viewer.gi.enabled = true;
    canvas.inert = form.inert = true;
    element('#report pre').textContent = await timedRun(this.#viewer, width, height, frames);
    canvas.inert = form.inert = false;
    element<HTMLDialogElement>('#report').showModal();
    this.#applyControls();
  }
}

/** Gives the message that ends the page. */
async function main(): Promise<string> {
  // A file that is dropped would otherwise replace the page.
  for (const type of ['dragover', 'drop']) addEventListener(type, (event) => event.preventDefault());
  addEventListener('unhandledrejection', ({ reason }) =>
    showMessage(`Something went wrong: ${reasonOf(reason)}`),
  );
  presetControls();
  const viewer = await Viewer.create(canvas, control('quality').value as Quality);
  if (!viewer) {
    return isSecureContext
      ? 'This browser has no WebGPU, or has it turned off for this GPU. Try a current Chrome, Edge, Firefox or Safari.'
      : 'Browsers offer WebGPU only to pages on localhost or HTTPS.';
  }
  const { message } = await new Page(viewer).run();
  return `The GPU was lost (${message || 'no reason given'}). Reload the page to start again.`;
}

showMessage(await main().catch((error: unknown) => `Something went wrong: ${reasonOf(error)}`));
hideProgress();
element('#panel').hidden = true;
