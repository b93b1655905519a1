import { type Step, stepsTo } from '../../contract/step.ts';
import { replay } from '../../replay/replay.ts';
import { movesTo } from '../../session/move.ts';
import type { Session } from '../../session/session.ts';

export const ANOTHER_SEED = 'another seed';
/** Seeds in a row that change nothing, after which the game is taken to throw no dice. */
const MOST_ALIKE = 2;

/** Plays a line of play again with other dice, since every return replays the same ones. */
export class OtherSeeds<State> {
  private readonly session: Session<State>;
  private tried = 0;
  private alike = 0;

  constructor(session: Session<State>) {
    this.session = session;
  }

  get matter(): boolean {
    return this.session.canReset && this.alike < MOST_ALIKE;
  }

  async play(last: Step<State>): Promise<void> {
    const { session } = this;
    const moves = movesTo(session, last);
    await session.reset('probe', session.settings.seed + ++this.tried);
    await replay(session, moves, { by: 'probe', reason: ANOTHER_SEED, navigate: true, until: ({ over }) => over });
    const story = (end: Step<State>): string =>
      `${session.perception.key(end)} ${stepsTo(end).map(({ text }) => text)}`;
    this.alike = story(session.current) === story(last) ? this.alike + 1 : 0;
  }
}
