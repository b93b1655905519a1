import type { Step } from '../../contract/step.ts';
import { canonical } from '../../lib/hash.ts';
import type { Session } from '../../session/session.ts';

/** Answers in a row that did something, but made no progress. */
const IDLE_ANSWERS = 6;
/** What a move to a state not seen before counts for. A puzzle's solution is many of them, with no sign of progress. */
const WEIGHT_OF_NEW_GROUND = 0.25;

/** Measures how long play has gone without progress: in actions, seconds and answers. */
export class StallDetector<State> {
  private readonly session: Session<State>;
  private readonly states = new Set<number>();
  /** The time is the game's own, without the model's thinking. */
  private quiet = { actions: 0, ms: 0, answers: 0 };
  private lastWeight = 1;

  constructor(session: Session<State>) {
    this.session = session;
    this.states.add(session.perception.key(session.current));
  }

  count(step: Step<State>): void {
    const isNew = this.states.size < this.states.add(this.session.perception.key(step)).size;
    this.lastWeight = isNew && step.by === 'model' && !goesToAndFro(step) ? WEIGHT_OF_NEW_GROUND : 1;
    this.quiet.actions += this.lastWeight;
    this.quiet.ms += step.ms;
  }

  countAnswer(): void {
    this.quiet.answers += this.lastWeight;
    this.lastWeight = 1;
  }

  reset(): void {
    this.quiet = { actions: 0, ms: 0, answers: 0 };
  }

  hasStalled(patience: number): boolean {
    const { stallActions, stallSeconds } = this.session.settings.agent;
    return this.quiet.actions >= stallActions * patience || this.quiet.ms >= stallSeconds * 1000 * patience;
  }

  get hasIdleAnswers(): boolean {
    return this.quiet.answers >= IDLE_ANSWERS;
  }
}

/** Needed because a clock that is not yet recognised as noise makes every state look new. */
function goesToAndFro({ action, before }: Step<unknown>): boolean {
  const [now, last, earlier] = [action, before?.action, before?.before?.action].map((own) => canonical(own));
  return now === earlier && now !== last;
}
