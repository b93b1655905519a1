import type { Stop } from '../contract/run.ts';
import type { Step } from '../contract/step.ts';
import { TaskError } from '../lib/errors.ts';
import { counted, grouped } from '../lib/text.ts';
import type { Session } from '../session/session.ts';
import { actionsOnOffer } from '../session/templates.ts';

const SMALL_PART = 0.5;
/** Fewer actions than this may all come to nothing in a healthy game. */
const FEWEST_HUNT_ACTIONS = 10;

/** How much a hunt really played. Having found nothing means little without it. */
export class Effort<State> {
  private readonly session: Session<State>;
  private readonly start: Step<State>;
  private accepted = 0;
  private refused = 0;
  private answered = false;

  constructor(session: Session<State>) {
    this.session = session;
    this.start = session.current;
    session.onStep(({ passive, rejected, changes, text, over, fault, actions, before }) => {
      if (passive) return;
      this[rejected ? 'refused' : 'accepted']++;
      const said = text !== '' && text !== this.start.text;
      this.answered ||= !rejected && (changes.length > 0 || said || over || !!fault || actions !== before?.actions);
    });
  }

  /** Throws if nothing was tested, and leaves a note if time ended the hunt far short of its actions. */
  judge(title: string, planned: number, stop: Stop | undefined): void {
    const taken = this.accepted + this.refused;
    const askedForFew = stop?.reason === 'actions' && taken > 0 && taken < FEWEST_HUNT_ACTIONS;
    if (!this.answered && !askedForFew)
      throw new TaskError('settings', `${this.obstacle(stop)}, so the hunt tested nothing`);
    if (stop?.reason !== 'seconds' || taken >= planned * SMALL_PART) return;
    this.session.notes.add(
      `Time cut "${title}" to ${grouped(taken)} of its ${counted(planned, 'action')}: it ${stop.message}.`,
    );
  }

  private obstacle(stop: Stop | undefined): string {
    const { session, start, accepted, refused } = this;
    if (accepted > 0) return `${counted(accepted, 'action')} changed nothing that the game shows`;
    if (refused > 0) return `the game refused all ${counted(refused, 'action')}`;
    if (start.over) return 'the game is over at the reset';
    if (stop) return `it ${stop.message} before its first action`;
    const forbidden = actionsOnOffer(session, start).length > 0;
    return forbidden ? 'every action on offer is forbidden (forbid)' : 'no action is on offer after the reset';
  }
}
