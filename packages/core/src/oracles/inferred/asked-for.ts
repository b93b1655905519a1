import type { Oracle, Report } from '../../contract/oracle.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { startOf } from '../../lib/text.ts';
import { wordsIn } from '../../perception/english/words.ts';
import { changesText } from '../evidence.ts';
import { Deeds, mentions, wordsOfName } from './reading/deed.ts';

const NEED = /\b(?:needs?|requires?|without|must (?:first )?have) (?:an?|the|some|your) ((?:[\p{L}-]+ ?){1,3})/iu;
const MOST_OBSTACLES = 2000;
const LONGEST_LINE = 300;

/** One action in one place, with the earliest steps at which it was refused for want of something, and allowed. */
interface Obstacle {
  refusal?: Step<unknown>;
  /** The stems of what the refusal asked for. */
  needs: string[];
  passed?: Step<unknown>;
}

/** The game refuses an action for want of something ("You need the key"), and at another time allows it without. */
export const askedFor: Oracle = {
  name: 'asked-for',
  watch(context) {
    const deeds = Deeds.of(context);
    const obstacles = new Map<string, Obstacle>();
    /** The words for things that can be carried. A need for anything else cannot be checked. */
    const things = new Set<string>();

    function judge(key: string, { refusal, needs }: Obstacle, step: Step<unknown>, report: Report<unknown>): void {
      if (!refusal || stepsTo(step).some((earlier) => mayHaveOpened(earlier, step, needs))) return;
      const { label, changes } = deeds.at(step);
      report(
        {
          kind: 'prerequisite',
          status: 'suspected',
          title: `"${label}" worked without what its own refusal asks for`,
          cause: key,
          expected: `"${startOf(refusal.text, 200)}"`,
          observed: changesText(changes),
        },
        { at: step, witness: refusal, unless: () => !needs.some((word) => things.has(word)) },
      );
    }

    /** Having had the thing, paying, or throwing any switch may be a fair way through. */
    function mayHaveOpened(earlier: Step<unknown>, passing: Step<unknown>, needs: string[]): boolean {
      if (earlier.rejected) return false;
      const { words, gains, losses, changes, moved } = deeds.at(earlier);
      if (words.some((word) => needs.includes(word))) return true;
      if ([...gains, ...losses].some(({ thing }) => mentions(needs, thing))) return true;
      if (earlier === passing) return losses.length > 0;
      if (gains.some(({ thing }) => mentions(wordsIn(passing.text), thing))) return true;
      return !moved && changes.some(({ before, after }) => isSwitched(before, after));
    }

    return (step, report) => {
      if (!step.before || step.passive || step.fault || step.number > LONGEST_LINE) return;
      const { label, words, gains, changes } = deeds.at(step);
      for (const { role, thing } of gains) if (role === 'item') for (const word of wordsOfName(thing)) things.add(word);
      const needs = step.rejected ? needsIn(step.text).filter((word) => !words.includes(word)) : [];
      if (step.rejected ? needs.length === 0 : changes.length === 0) return;
      const key = `${context.perception.place(step.before)} ${label}`;
      const obstacle = obstacles.get(key) ?? { needs };
      if (obstacles.size < MOST_OBSTACLES) obstacles.set(key, obstacle);
      const role = step.rejected ? 'refusal' : 'passed';
      const first = !obstacle.refusal;
      if (step.number < (obstacle[role]?.number ?? LONGEST_LINE)) obstacle[role] = step;
      if (step.rejected && first) obstacle.needs = needs;
      const suspect = step.rejected ? first && obstacle.passed : step;
      if (suspect) judge(key, obstacle, suspect, report);
    };
  },
};

function needsIn(text: string): string[] {
  const [, asked = ''] = NEED.exec(text) ?? [];
  return wordsIn(asked.replace(/ (?:to|for|first|before)\b.*/i, ''));
}

function isSwitched(before: unknown, after: unknown): boolean {
  return typeof after === 'boolean' || (typeof before === 'string' && typeof after === 'string');
}
