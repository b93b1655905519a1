import type { Finding, KnownFinding } from '../contract/finding.ts';
import { idOf, type Violation } from '../contract/oracle.ts';
import { OBSERVE, RESET } from '../contract/step.ts';
import { triggerText } from '../oracles/stated/trigger.ts';
import type { Rulings } from '../session/oracle-runner.ts';
import type { Repro } from './repro-file.ts';
import { type Ruling, readRulings, triagePath } from './rulings.ts';

/** What earlier runs and people have left to this one: rulings on findings, and repros to try. */
export class Triage implements Rulings {
  /** Saved repros that showed their finding again. */
  readonly replayed = new Map<string, { finding: Finding; repro: Repro; committed: boolean }>();
  /** The accepted bugs whose repros were played. */
  readonly tried = new Set<string>();
  private readonly file: string;
  private readonly game: string;
  private read: readonly Ruling[] | undefined;

  constructor(settings: { root: string; triageFile: string }, game: string) {
    this.file = triagePath(settings);
    this.game = game;
  }

  get rulings(): readonly Ruling[] {
    if (!this.read) {
      // Set first: an unreadable file fails the run once, and does not then stop its findings being reported.
      this.read = [];
      this.read = readRulings(this.file).filter(({ game }) => game === this.game);
    }
    return this.read;
  }

  /** The ruled findings that this run met or tried, given the ids of those that it saw. */
  known(seen: readonly string[]): KnownFinding[] | undefined {
    if (!this.read?.length) return undefined;
    const met = new Set([...seen, ...this.replayed.keys()]);
    return this.read
      .filter(({ id, fail }) => (met.has(id) ? !fail : this.tried.has(id)))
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
