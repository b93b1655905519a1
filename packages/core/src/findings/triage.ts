import type { Finding, KnownFinding } from '../contract/finding.ts';
import { idOf, type Violation } from '../contract/oracle.ts';
import { OBSERVE, RESET } from '../contract/step.ts';
import { triggerText } from '../oracles/stated/trigger.ts';
import type { Session } from '../session/session.ts';
import type { Repro } from './repro-file.ts';
import { type Ruling, readRulings, triagePath } from './rulings.ts';

const dockets = new WeakMap<object, Triage>();

/** What earlier runs and people have left to this one: rulings on findings, and repros to try. */
export class Triage {
  readonly rulings: readonly Ruling[];
  /** Saved repros that showed their finding again. */
  readonly replayed = new Map<string, { finding: Finding; repro: Repro; committed: boolean }>();
  /** The accepted bugs whose repros were played. */
  readonly tried = new Set<string>();

  private constructor(rulings: readonly Ruling[]) {
    this.rulings = rulings;
  }

  static of<State>(session: Session<State>): Triage {
    if (!dockets.has(session)) {
      // In place first: an unreadable file fails the run once, and does not then stop its findings being reported.
      dockets.set(session, new Triage([]));
      const rulings = readRulings(triagePath(session.settings));
      dockets.set(session, new Triage(rulings.filter(({ game }) => game === session.game.name)));
    }
    return dockets.get(session) as Triage;
  }

  static known<State>(session: Session<State>): KnownFinding[] | undefined {
    const docket = dockets.get(session);
    if (!docket?.rulings.length) return undefined;
    const met = new Set([...session.referee.standing().map(({ id }) => id), ...docket.replayed.keys()]);
    return docket.rulings
      .filter(({ id, fail }) => (met.has(id) ? !fail : docket.tried.has(id)))
      .map(({ id, title, decision, reason }) => ({ id, title, decision, reason, recurred: met.has(id) }));
  }

  rulingOn(id: string): Ruling | undefined {
    return this.rulings.find((ruling) => ruling.id === id);
  }

  accepts(kind: string): boolean {
    return this.rulings.some(({ id, decision }) => decision === 'accepted' && id.startsWith(`${kind}-`));
  }

  /** A ruling covers one action's violation. Another action's becomes a finding with an id of its own. */
  tellApart(violation: Violation, delay = 0): Violation {
    const { cause, title, trigger } = violation;
    const apart = { ...violation, cause: `${cause ?? title} after ${trigger}`, title: `${title}, after "${trigger}"` };
    if (this.rulingOn(idOf(apart))) return apart;
    const ruling = this.rulingOn(idOf(violation));
    if (!ruling || ruling.fail) return violation;
    const covered = ruling.trigger ?? (ruling.repro && triggerIn(ruling.repro, delay));
    return covered === undefined || covered === trigger ? violation : apart;
  }

  /** Whether a person has said that this finding is not to be reported. */
  settles(id: string): boolean {
    const ruling = this.rulingOn(id);
    return ruling !== undefined && !ruling.fail;
  }

  /** A suspicion that was accepted as a failing bug has become a stated expectation. */
  ruled(finding: Finding): Finding {
    return this.rulingOn(finding.id)?.fail ? { ...finding, status: 'confirmed' } : finding;
  }
}

/** For a ruling that names no trigger. A repro ends where its finding first shows. */
function triggerIn({ moves }: Repro, delay: number): string {
  const move = moves.filter(({ action }) => action.kind !== OBSERVE).at(-1 - delay);
  return triggerText(move?.meaning ?? move?.action ?? RESET);
}
