import type { Json } from '../../contract/game.ts';
import { parentOf, splitPath } from '../../lib/paths.ts';
import { callUser } from '../../lib/user-code.ts';
import type { Session } from '../../session/session.ts';
import { shortfall } from '../search/conditions.ts';
import type { Transition } from '../search/sample.ts';
import { namingWords } from '../search/variables.ts';
import type { Option } from '../search/world-model.ts';
import type { Appraisal } from './appraisal.ts';
import type { News } from './novelty.ts';
import { cureFor } from './targets/fights.ts';
import type { Wants } from './wants.ts';

const REFRESH_EVERY = 20;
const MOST_READS_NAMED = 12;
const LONGEST_LEAD = 300;

/** Feeds relevance with the words of what the goal lacks, of refusals, and of what the game said as the goal came nearer. */
export class Leads<State> {
  /** Whether something has happened that may change what is relevant. */
  isStale = false;

  private readonly session: Session<State>;
  private readonly appraisal: Appraisal<State>;
  private refreshedAt = Number.NEGATIVE_INFINITY;

  constructor(session: Session<State>, appraisal: Appraisal<State>) {
    this.session = session;
    this.appraisal = appraisal;
  }

  learn({ label, changes, to: { step } }: Transition<State>, { stats, failures, said }: Option, news: News): void {
    const { relevance } = this.appraisal;
    if (stats.tries === 1 && !step.rejected && failures > 0) relevance.readings.push({ label, said });
    this.isStale ||= news.all >= 0.5 || (failures > 0 && relevance.ofLabel(label) > 0.4);
    if (news.relevant >= 0.9 && changes.size > 0) relevance.add(step.text.slice(0, LONGEST_LEAD), 0.45);
  }

  refresh(): void {
    const { observer, relevance, wants } = this.appraisal;
    const { model, sample } = observer;
    if (!this.isStale && model.now - this.refreshedAt <= REFRESH_EVERY) return;
    this.refreshedAt = model.now;
    this.isStale = false;
    if (!wants || !this.session.settings.agent.shortlist) return;
    for (const { label } of model.actions.values()) relevance.learnNames(label.nouns);
    for (const { subject, field, path } of observer.lasting) {
      relevance.learnNames(subject);
      const bag = path.includes('[') ? path.slice(0, path.indexOf('[')) : parentOf(path);
      if (field.held) relevance.bags.add(String(splitPath(bag).at(-1)));
    }
    const refusals = [...model.actions.values()].flatMap(({ options, label, successes, moves }) => {
      const refused = options.findLast((option) => option.failures > 0 && option.successes === 0);
      return refused && (successes === 0 || moves > 0) ? [{ label, said: refused.said }] : [];
    });
    relevance.spread(sample.step.state as Json, wants.reads, this.neededWords(wants, sample.step.state), refusals);
  }

  private neededWords({ bounds, reads }: Wants<State>, state: State): Map<string, number> {
    const needed = new Map<string, number>();
    const need = (words: readonly string[], weight: number): void => {
      for (const word of words) needed.set(word, Math.max(weight, needed.get(word) ?? 0));
    };
    for (const { variable } of [...bounds.values()].filter((bound) => shortfall(bound) > 0)) {
      need(variable.words.slice(-3), variable.kind === 'count' ? 0.5 : 0.9);
      need(variable.subject, 0.9);
    }
    for (const keys of reads.slice(0, MOST_READS_NAMED)) {
      const names = keys.filter((key) => key !== 'length');
      need(namingWords(names.slice(-2).join(' ')), 0.6);
    }
    const { danger, experience } = this.appraisal;
    for (const vital of experience.setbacks.size > 0 ? danger.vitals.values() : [])
      need(cureFor(this.appraisal, vital)?.thingWords ?? [], 0.8);
    const { objective } = this.session.game.profile ?? {};
    if (objective) need(namingWords(JSON.stringify(callUser('profile.objective', objective, state) ?? '')), 0.85);
    return needed;
  }
}
