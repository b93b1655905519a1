import type { Frame } from '../../contract/run.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { now } from '../../lib/clock.ts';
import type { Session } from '../../session/session.ts';

const MAX_FRAME_BYTES = 8_000_000;
const NEAR = 8;
// What `auto` may spend on screenshots: a first allowance, and then a share of the run's time.
const FREE_MS = 200;
const SHARE = 0.1;

/** Takes screenshots, and keeps within a fixed size those that matter most: first the ones just before a finding. */
export class Camera<State> {
  private readonly session: Session<State>;
  private readonly shots = new Map<Step<State>, Uint8Array>();
  private bytes = 0;
  private spent = 0;
  private sightings = 0;
  private broken = false;

  constructor(session: Session<State>) {
    this.session = session;
    if (session.settings.report.screenshots === 'off') return;
    session.afterStep = (step) => (this.wants(step) ? this.take(step) : undefined);
  }

  frames(last: Step<State> | undefined): Frame[] {
    if (this.shots.size === 0) return [];
    const framesOf = (steps: Step<State>[], finding?: string): Frame[] =>
      steps.flatMap((step) => {
        const shot = this.shots.get(step);
        return shot ? [{ step: step.number, finding, png: Buffer.from(shot).toString('base64') }] : [];
      });
    return [
      ...framesOf(last ? stepsTo(last) : []),
      ...[...this.session.referee.sightings.values()].flatMap(({ id, step }) => framesOf(near(step), id)),
    ];
  }

  private wants(step: Step<State>): boolean {
    const { settings, referee, began } = this.session;
    if (this.broken || step.fault || !this.session.supports('screenshot')) return false;
    // A finding moves to a later step when that one is nearer to a fresh game.
    const moved = step.violations.length > 0 && [...referee.sightings.values()].some((seen) => seen.step === step);
    const sighted = moved || referee.sightings.size > this.sightings;
    this.sightings = referee.sightings.size;
    if (sighted) return true;
    if (step.by === 'proof' || step.by === 'return') return false;
    if (settings.report.screenshots === 'all') return true;
    // A replay that goes well is the path that must be fastest, and nobody looks at it.
    return step.by !== 'route' && this.spent < FREE_MS + SHARE * (now() - began);
  }

  private async take(step: Step<State>): Promise<void> {
    const began = now();
    const shot = await this.session.screenshot().catch(() => undefined);
    this.spent += now() - began;
    // A picture is never worth a verdict, or a second wait for a game that cannot give one.
    this.broken = !(shot instanceof Uint8Array);
    if (!shot || this.broken) return;
    this.shots.set(step, Uint8Array.from(shot));
    this.bytes += shot.length;
    while (this.bytes > MAX_FRAME_BYTES) this.thin();
  }

  /** Drops every other frame that is neither recent nor near a finding; with none left, the one furthest from both. */
  private thin(): void {
    const distances = new Map<Step<State>, number>();
    const taken = [...this.shots.keys()];
    const sighted = [...this.session.referee.sightings.values()].map(({ step }) => near(step));
    for (const steps of [taken.slice(-NEAR), ...sighted]) {
      for (const [index, step] of steps.entries())
        distances.set(step, Math.min(distances.get(step) ?? NEAR, steps.length - 1 - index));
    }
    const spare = taken.filter((step) => !distances.has(step));
    const furthest = (a: Step<State>, b: Step<State>): Step<State> =>
      (distances.get(a) ?? 0) > (distances.get(b) ?? 0) ? a : b;
    for (const step of spare.length > 0 ? spare.filter((_, index) => index % 2 === 0) : [taken.reduce(furthest)]) {
      this.bytes -= this.shots.get(step)?.length ?? 0;
      this.shots.delete(step);
    }
  }
}

function near<State>(step: Step<State>): Step<State>[] {
  return stepsTo(step, Math.max(0, step.number - NEAR));
}
