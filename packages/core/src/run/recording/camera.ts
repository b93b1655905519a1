import type { Frame } from '../../contract/run.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { now } from '../../lib/clock.ts';
import { isTaskError } from '../../lib/errors.ts';
import { replay } from '../../replay/replay.ts';
import { movesTo } from '../../session/move.ts';
import type { Session } from '../../session/session.ts';

/** For the pictures of play, and again for those of all the repros. */
const MAX_FRAME_BYTES = 8_000_000;
const FILM_STEPS = 100;
const NEAR = 8;
// What `auto` may spend on screenshots: a first allowance, and then a share of the run's time.
const FREE_MS = 200;
const SHARE = 0.1;

type Shots<State> = Map<Step<State>, Uint8Array>;

/** Takes screenshots of play and of repros, and keeps within a fixed size those that matter most. */
export class Camera<State> {
  private readonly session: Session<State>;
  private readonly shots: Shots<State> = new Map();
  /** By finding, the end of its repro, and the pictures of a replay if there was one. */
  private readonly films = new Map<string, { last: Step<State>; shots: Shots<State> }>();
  private rolling: { from: number; shots: Shots<State> } | undefined;
  private bytes = 0;
  private spent = 0;
  private sightings = 0;
  private broken = false;
  /** The game takes screenshots, which one that has just crashed cannot be asked. */
  private able = false;

  constructor(session: Session<State>) {
    this.session = session;
    this.broken = session.settings.report.screenshots === 'off';
    if (!this.broken) session.afterStep = (step) => (this.wants(step) ? this.take(step) : undefined);
  }

  /** Plays each repro once more, for a picture of each step. One that is not sure to recur keeps those from play. */
  async film(repros: { id: string; last: Step<State>; recurs: boolean }[]): Promise<void> {
    const { session, shots } = this;
    for (const { id, last } of repros) this.films.set(id, { last, shots });
    if (this.broken || !this.able) return;
    await session.budgets.within({ seconds: session.settings.proof.seconds, setting: 'proof' }, async () => {
      for (const { id, last } of repros.filter(({ recurs }) => recurs)) {
        // A game that has crashed or hung gives no picture.
        const end = last.fault ? last.before : last;
        if (!end || this.broken) continue;
        const film: Shots<State> = new Map();
        this.rolling = { from: end.number - FILM_STEPS + 1, shots: film };
        try {
          await session.reset('proof', end.seed);
          await replay(session, movesTo(session, end), { by: 'proof' });
          if (session.current.number === end.number) this.films.set(id, { last: session.current, shots: film });
        } catch (error) {
          // A picture is never worth a verdict.
          if (!isTaskError(error) || error.kind === 'aborted') throw error;
        } finally {
          this.rolling = undefined;
        }
      }
    });
  }

  frames(last: Step<State> | undefined): Frame[] {
    const framesOf = (end: Step<State>, shots: Shots<State>, room: number, finding?: string): Frame[] => {
      const frames: Frame[] = [];
      for (let step: Step<State> | undefined = end, left = room; step && shots.size > 0; step = step.before) {
        const shot = shots.get(step);
        if (!shot) continue;
        left -= shot.length;
        if (left < 0 && frames.length > 0) break;
        frames.push({ step: step.number, finding, png: Buffer.from(shot).toString('base64') });
      }
      return frames.reverse();
    };
    return [
      ...(last ? framesOf(last, this.shots, MAX_FRAME_BYTES) : []),
      ...[...this.films].flatMap(([id, { last: end, shots }]) => {
        const frames = framesOf(end, shots, MAX_FRAME_BYTES / this.films.size, id);
        return frames.filter(({ step }) => step > end.number - (shots === this.shots ? NEAR : FILM_STEPS));
      }),
    ];
  }

  private wants(step: Step<State>): boolean {
    const { settings, referee, began } = this.session;
    if (this.broken || step.fault || !this.session.supports('screenshot')) return false;
    this.able = true;
    if (this.rolling) return step.number >= this.rolling.from;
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
    (this.rolling?.shots ?? this.shots).set(step, Uint8Array.from(shot));
    this.bytes += this.rolling ? 0 : shot.length;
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
