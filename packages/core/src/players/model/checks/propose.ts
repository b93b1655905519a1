import { join } from 'node:path';
import { stepsTo } from '../../../contract/step.ts';
import { isTaskError } from '../../../lib/errors.ts';
import { canonical, hashText } from '../../../lib/hash.ts';
import { counted, slug } from '../../../lib/text.ts';
import type { Session } from '../../../session/session.ts';
import type { PlanStepOutcome } from '../follow.ts';
import { distinct, proposalFolder, readChecks, type StoredCheck, writeChecks } from './check.ts';
import { acceptedFor } from './oracle.ts';
import { playCheck } from './replay.ts';

const MOST_PROPOSALS = 500;

/** The checks that one hunt's experiments leave for a person to accept. */
export class Proposals<State> {
  private readonly session: Session<State>;
  private readonly hunt: string;
  private readonly file: string;
  private fresh: StoredCheck[] = [];

  constructor(session: Session<State>, hunt: string) {
    const { game, settings } = session;
    const own = hashText(canonical([game.name, hunt, settings.seed])).toString(36);
    this.session = session;
    this.hunt = hunt;
    this.file = join(proposalFolder(settings), `${slug(`${game.name} ${hunt}`)}-${own}.json`);
  }

  /** Left by earlier hunts. They only save effort, so a file that cannot be read is as good as none. */
  earlier(): StoredCheck[] {
    try {
      return readChecks(this.file);
    } catch (error) {
      if (!isTaskError(error, 'store')) throw error;
      this.session.notes.add(`Earlier proposed checks were left out: ${error.message}`);
      return [];
    }
  }

  add(rule: StoredCheck['rule'], { from, to, expected, broken }: PlanStepOutcome<State>): void {
    const { game, settings, perception, canReset } = this.session;
    if (!canReset || expected.length === 0) return;
    const moves = stepsTo(to).map(({ action, before = to, rejected }) => {
      const meaning = perception.meaning(action, before);
      return { action, meaning: meaning === action ? undefined : meaning, refused: rejected || undefined };
    });
    const { seed, setup } = settings;
    const essence = [game.name, this.hunt, setup, moves.map(({ action, meaning }) => meaning ?? action), expected];
    const id = (hashText(canonical(essence)) % 36 ** 8).toString(36).padStart(8, '0');
    const over = to.number - from.number;
    const held = broken.length === 0;
    this.fresh.push({ id, game: game.name, hunt: this.hunt, rule, seed, setup, moves, over, expect: expected, held });
  }

  /** Drops the checks whose result is down to chance, as far as `actions` allow. It leaves the game closed. */
  async tryWithAnotherSeed(actions: number): Promise<void> {
    const { session } = this;
    if (this.fresh.length === 0) return;
    await session.close();
    // A session of its own, since this one's oracles and repros take every game to have its seed.
    const aside = session.aside({ seed: session.settings.seed + 1 });
    const kept = new Set(distinct(this.fresh));
    await aside.budgets
      .within({ actions, seconds: session.budgets.msLeft / 2000, setting: 'budget' }, async () => {
        for (const check of kept) {
          const result = await playCheck(aside, check);
          if (result && (result.broken.length === 0) !== check.held) kept.delete(check);
          else if (result) check.seed = undefined;
        }
      })
      .finally(async () => {
        this.fresh = [...kept];
        session.usage.actions += aside.usage.actions;
        session.actionsBy.probe = (session.actionsBy.probe ?? 0) + aside.usage.actions;
        await aside.close();
      });
  }

  async save(): Promise<void> {
    const { session } = this;
    const accepted = new Set(acceptedFor(session).map(({ id }) => id));
    const fresh = distinct(this.fresh).filter(({ id }) => !accepted.has(id));
    if (fresh.length === 0) return;
    try {
      await writeChecks(this.file, distinct([...this.earlier(), ...fresh]).slice(-MOST_PROPOSALS));
      session.notes.add(`model: proposed ${counted(fresh.length, 'check')}; see them with "npx gametask checks"`);
    } catch (error) {
      if (!isTaskError(error, 'store')) throw error;
      session.notes.add(`The proposed checks were not kept: ${error.message}`);
    }
  }
}
