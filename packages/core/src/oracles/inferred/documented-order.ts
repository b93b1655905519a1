import type { Oracle } from '../../contract/oracle.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { saysAchieved } from '../../perception/english/lexicon.ts';
import { wordsIn } from '../../perception/english/words.ts';
import { changesText } from '../evidence.ts';
import { type Deed, Deeds, wordsOfName } from './reading/deed.ts';
import { roleOf } from './reading/entries.ts';
import { eachValue } from './reading/lookup.ts';
import { type Statement, statementsOf } from './reading/statements.ts';

const CONDITION = /^(.+?)\b(only (?:if|when|after|once|for|with|while|by)|until|unless|without|needs|requires)\b(.+)$/i;
const FORBIDS = /\b(?:no|not|never|cannot|locked|sealed|closed|shut|refuse[sd]?|barred)\b|n't/i;
const MOST_LABELS = 5000;

interface Condition {
  statement: Statement;
  subject: Set<string>;
  needs: string[];
}

/** An action that the docs allow only after something, in a game where nothing of the sort has been touched. */
export const documentedOrder: Oracle = {
  name: 'documented-order',
  watch(context) {
    const deeds = Deeds.of(context);
    const byLabel = new Map<string, Condition[]>();
    const touched = new Trail<ReadonlySet<string>>();
    /** The words for things that can be held or acted on. A condition without one cannot be checked. */
    const things = new Set<string>();
    let conditions: Condition[] | undefined;

    function touchedBy(last: Step<unknown>): ReadonlySet<string> {
      let known = last;
      while (known.before && !touched.at(known)) known = known.before;
      let words = touched.at(known) ?? ownedAtFirst(known, context.settings.setup);
      touched.set(known, words);
      for (const step of stepsTo(last, known.number)) {
        const { label, changes, gains, moved } = deeds.at(step);
        const names = [
          label,
          ...gains.map(({ thing }) => thing),
          ...(moved ? [] : changes.map(({ path, after }) => `${path} ${typeof after === 'string' ? after : ''}`)),
        ];
        const fresh = step.rejected ? [] : names.flatMap(wordsOfName).filter((word) => !words.has(word));
        if (fresh.length > 0) words = new Set([...words, ...fresh]);
        touched.set(step, words);
      }
      return words;
    }

    return (step, report) => {
      if (context.docs().length === 0 || !step.before || step.passive) return;
      const deed = deeds.at(step);
      conditions ??= statementsOf(context.docs()).flatMap(conditionsIn);
      let relevant = byLabel.get(deed.label);
      if (!relevant && byLabel.size < MOST_LABELS) {
        for (const word of deed.words) things.add(word);
        relevant = conditions.filter((condition) => governs(condition, step, deed));
        byLabel.set(deed.label, relevant);
      }
      if (
        step.rejected ||
        !relevant?.length ||
        !deed.changes.some(({ field }) => deed.moved || !deeds.isAmbient(field))
      )
        return;
      const words = touchedBy(step.before);
      // The subject itself may have been opened some other way.
      if (deed.words.some((word) => words.has(word))) return;
      for (const { statement, needs, subject } of relevant) {
        if (needs.some((word) => words.has(word) || deed.words.includes(word))) continue;
        if (
          !deed.moved &&
          !wordsOfName(deed.verb).every((word) => statement.words.has(word)) &&
          !paramsOf(step).some((word) => subject.has(word))
        )
          continue;
        report(
          {
            kind: 'prerequisite',
            status: 'suspected',
            title: `"${deed.label}" worked before what the docs require of it`,
            cause: statement.text,
            expected: `"${statement.text}" (${statement.file})`,
            observed: changesText(deed.changes),
          },
          { unless: () => !needs.some((word) => things.has(word)) },
        );
      }
    };
  },
};

function conditionsIn(statement: Statement): Condition[] {
  if (statement.names) return [];
  return statement.text.split(/;|,? and (?=the )/).flatMap((clause) => {
    const [, left = '', link = '', right = ''] = CONDITION.exec(clause) ?? [];
    if (!link || /^(?:until|unless|without)$/i.test(link) !== FORBIDS.test(left)) return [];
    const subject = new Set(wordsIn(left));
    const needs = wordsIn(right).filter((word) => !subject.has(word) && !/^(?:player|charact|\d+)$/.test(word));
    return subject.size <= 5 ? [{ statement, subject, needs }] : [];
  });
}

function paramsOf({ action }: Step<unknown>): string[] {
  return Object.keys(action)
    .filter((param) => typeof action[param] === 'number')
    .flatMap(wordsOfName);
}

function governs({ subject }: Condition, step: Step<unknown>, { targets, verb }: Deed): boolean {
  const names = targets.length > 0 ? targets.map(wordsOfName) : [wordsOfName(verb), paramsOf(step)];
  return names.some((words) => words.length > 0 && words.every((word) => subject.has(word)));
}

/** The words for what the player has, or has done, when the game begins. */
function ownedAtFirst({ first }: Step<unknown>, setup: unknown): Set<string> {
  const words = new Set(wordsIn(JSON.stringify(setup ?? '')));
  eachValue(first as never, '', (value, path) => {
    const own =
      value !== 0 &&
      value !== false &&
      value !== null &&
      typeof value !== 'object' &&
      (roleOf(path.replace(/\[\].*/, '[]')) !== 'world' || /^player/.test(path));
    if (own || value === true || saysAchieved(value)) for (const word of wordsIn(`${path} ${value}`)) words.add(word);
  });
  return words;
}
