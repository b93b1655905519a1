// Turns the steps that differed into one difference for each cause.
import type { Difference } from '../contract/run.ts';
import { actionsTo, type Step } from '../contract/step.ts';
import { parentOf } from '../lib/paths.ts';
import { counted, oneLine, slug } from '../lib/text.ts';
import { shorten } from '../replay/shorten.ts';
import { digest } from '../session/test-files.ts';
import { traceOf } from '../session/trace.ts';
import type { Baseline, PlayStep, StoredPlay } from './baseline.ts';
import { verbOf } from './chance.ts';
import { type Comparison, isWording, type Mismatch } from './compare.ts';
import { labelAt } from './fact-reader.ts';
import {
  FAULT,
  factText,
  isAnswer,
  isPath,
  MISSING,
  OFFERS,
  OVER,
  SAYS,
  type StepFacts,
  sortOfKey,
  tellingSorts,
} from './facts.ts';
import type { Performer } from './perform.ts';

const MOST_FACTS = 4;
/** More actions than this that differ in the same way have one cause, such as a tax on all prices. */
const MOST_APART = 2;
const SHORTENING = { actions: 150, seconds: 10, setting: 'proof' };
const MOST_SHORTENED = 3;

export async function differencesIn<State>(
  { mismatches, odds }: Comparison<State>,
  baseline: Baseline,
  performer: Performer<State>,
): Promise<Difference[]> {
  const differences: Difference[] = [];
  const way = async (
    { setup }: StoredPlay,
    last: Step<State>,
  ): Promise<Pick<Difference, 'setup' | 'seed' | 'repro' | 'steps'>> => ({
    setup,
    seed: last.seed,
    repro: actionsTo(last),
    steps: traceOf(await performer.sessionFor(setup), last),
  });
  for (const group of byCause(mismatches)) {
    const [first] = group as [Mismatch<State>];
    const { recorded, outcome, play } = first;
    const keys = byImportance(first);
    const key = keys[0] as string;
    const kind = isWording(first) ? 'wording' : 'effect';
    const [was, now] = sides(keys, first);
    const others = [...new Set(group.map((other) => other.recorded.label))].filter((label) => label !== recorded.label);
    const last = differences.length < MOST_SHORTENED ? await shortest(first, key, baseline, performer) : outcome.step;
    const shown = await way(play, last);
    // The game never got this action, and yet it is the one to point at.
    if (!outcome.taken) {
      const label = `${recorded.label} (${last.over ? 'the game is over' : 'not on offer'})`;
      shown.steps.push({ number: last.number + 1, action: recorded.move.do, label, by: 'route', changes: [] });
    }
    differences.push({
      id: kind === 'wording' ? kind : differenceId(recorded, key),
      kind,
      title:
        kind === 'wording'
          ? `wording: ${recorded.label}: ${oneLine(was, 80)}, now ${oneLine(now, 80)}`
          : differenceTitle(first, keys),
      was,
      now,
      ...fieldsOf(group),
      plays: new Set(group.map((other) => other.play)).size,
      ...(others.length > 0 && { alsoAt: others }),
      ...shown,
    });
  }
  for (const shift of odds) {
    const { play, recorded, key, was, now, example, reworded } = shift;
    // One drop from two monsters is one difference.
    const alike = odds.filter((other) => other.key === key && verbOf(other.recorded) === verbOf(recorded));
    if (alike[0] !== shift) continue;
    const labels = alike.map((other) => other.recorded.label);
    if (reworded && differences.some(({ kind }) => kind === 'wording')) continue;
    differences.push({
      id: reworded ? 'wording' : differenceId(recorded, key),
      kind: reworded ? 'wording' : 'chance',
      title: `${reworded ? 'wording: ' : ''}${recorded.label}: ${was}, now ${withoutStart(now, was)}`,
      was,
      now,
      plays: baseline.plays.filter(({ steps }) => steps.some(({ label }) => labels.includes(label))).length,
      ...(labels.length > 1 && { alsoAt: labels.slice(1) }),
      ...(await way(play, example.step)),
    });
  }
  if (baseline.lost) {
    const [was, now] = ['a task declares their setup', 'none does'];
    const title = `${counted(baseline.lost, 'play')} cannot start: ${was}, now ${now}`;
    differences.push({
      id: 'setup',
      kind: 'effect',
      title,
      was,
      now,
      plays: baseline.lost,
      seed: 1,
      repro: [],
      steps: [],
    });
  }
  return differences;
}

/** One example of each sort of path. Where an action was taken in one build alone, all that it changes follows from that. */
function fieldsOf<State>(group: Mismatch<State>[]): Pick<Difference, 'fields'> {
  const bySort = new Map<string, NonNullable<Difference['fields']>[number]>();
  for (const mismatch of group.filter(({ keys }) => !keys.some((key) => isAnswer(key) || key === FAULT))) {
    for (const path of mismatch.keys.filter((key) => isPath(key) && !bySort.has(sortOfKey(key)))) {
      const [was, now] = sides([path], mismatch);
      bySort.set(sortOfKey(path), { path, was, now: withoutStart(now, was) });
    }
  }
  return bySort.size > 0 ? { fields: [...bySort.values()] } : {};
}

const differenceId = ({ label }: PlayStep, key: string): string =>
  `${slug(label) || 'step'}-${digest([label, key]).slice(-6)}`;

/** Groups of mismatches, each with its shortest first. */
function byCause<State>(mismatches: Mismatch<State>[]): Mismatch<State>[][] {
  // An action cannot be taken because an earlier step did not offer it.
  const differing = new Set(mismatches.flatMap(({ keys }) => keys));
  const follows = ({ keys, recorded }: Mismatch<State>): boolean =>
    keys.includes(MISSING) && differing.has(OFFERS + recorded.label);
  const sorted = mismatches
    .filter((mismatch) => !follows(mismatch))
    .sort((a, b) => a.outcome.step.number - b.outcome.step.number);
  const sortsOf = (mismatch: Mismatch<State>): string[] => {
    const { keys, recorded, outcome } = mismatch;
    return keys.some(isAnswer) ? keys.filter(isAnswer) : tellingSorts(keys, recorded.facts, outcome.facts);
  };
  const sameChange = (mismatch: Mismatch<State>): string[] =>
    mismatch.keys
      .filter((key) => key.includes(' ') || isPath(key))
      .map((key) => [key, mismatch.recorded.facts.get(key), mismatch.outcome.facts.get(key)].join('\n'));
  let groups = sorted.filter((mismatch) => !isWording(mismatch)).map((mismatch) => [mismatch]);
  groups = joinedByName(groups, 1, (mismatch) =>
    [...sortsOf(mismatch), ...mismatch.keys.filter((key) => key.startsWith(SAYS))].map(
      (sort) => `${mismatch.recorded.label}\n${sort}`,
    ),
  );
  groups = joinedByName(groups, 1, (mismatch) => [String(sameChange(mismatch).sort()) || mismatch.recorded.label]);
  groups = joinedByName(groups, MOST_APART, (mismatch) =>
    sortsOf(mismatch).map((sort) => `${verbOf(mismatch.recorded)}\n${(isPath(sort) && parentOf(sort)) || sort}`),
  );
  groups = joinedByName(groups, MOST_APART, sortsOf);
  // Text that differs in some plays tells of what the state shows in others.
  const told = new Set(
    groups.flat().flatMap(({ keys }) => (keys.some(isPath) ? keys.filter((key) => key.startsWith(SAYS)) : [])),
  );
  const wording = sorted.filter((mismatch) => isWording(mismatch) && !mismatch.keys.some((key) => told.has(key)));
  return [...groups, wording]
    .filter((group) => group.length > 0)
    .map((group) => group.sort((a, b) => sorted.indexOf(a) - sorted.indexOf(b)));
}

/** Joins the groups that share a name, wherever more than `most` do. */
function joinedByName<Item>(given: Item[][], most: number, namesOf: (item: Item) => string[]): Item[][] {
  const groups = given.map((items) => ({ items, names: new Set(items.flatMap(namesOf)) }));
  for (const name of new Set(groups.flatMap(({ names }) => [...names]))) {
    const [first, ...rest] = groups.filter(({ names }) => names.has(name));
    for (const other of first && rest.length >= most ? rest : []) {
      first?.items.push(...other.items.splice(0));
      for (const own of other.names) first?.names.add(own);
      other.names.clear();
    }
  }
  return groups.map(({ items }) => items).filter((items) => items.length > 0);
}

/** How the game answered comes first, then amounts that changed, the rest of the state, the offers and the text. */
function byImportance<State>({ keys, recorded, outcome }: Mismatch<State>): string[] {
  const rank = (key: string): number => {
    if (isAnswer(key) || key === FAULT || key === OVER) return 0;
    if (!isPath(key)) return key.startsWith(OFFERS) ? 4 : 5;
    return (recorded.facts.has(key) && outcome.facts.has(key) ? 1 : 2) + Number(sortOfKey(key).includes('[].')) * 1.5;
  };
  return keys.toSorted((a, b) => rank(a) - rank(b) || (a < b ? -1 : 1));
}

/** What was, and what is now. */
function sides<State>(keys: string[], { recorded, outcome }: Mismatch<State>): [was: string, now: string] {
  return [factsText(keys, recorded.facts, outcome.facts), factsText(keys, outcome.facts, recorded.facts)];
}

function factsText(keys: string[], facts: StepFacts, other: StepFacts): string {
  const said = keys.filter((key) => key.startsWith(SAYS) && facts.has(key));
  const rest = keys.filter((key, index) => !key.startsWith(SAYS) && (facts.has(key) || index === 0));
  const texts = rest
    .slice(0, MOST_FACTS)
    .map((key) => factText(key, facts.get(key)?.replaceAll('\n', ' and '), other.get(key)));
  if (rest.length > MOST_FACTS) texts.push(`${rest.length - MOST_FACTS} more`);
  if (said.length > 0) texts.push(factText(SAYS, said.map((key) => facts.get(key)).join(' ')));
  return texts.join(', ') || 'nothing said';
}

function differenceTitle<State>(mismatch: Mismatch<State>, keys: string[]): string {
  const lead = keys[0]?.startsWith(SAYS) ? keys : keys.slice(0, 1);
  const [was = '', now = ''] = sides(lead, mismatch).map((text) => oneLine(text, 100));
  return `${mismatch.recorded.label}: ${was}, now ${isPath(keys[0] as string) ? withoutStart(now, was) : now}`;
}

/** `+100` for `coins +100`, after `coins +1`. */
function withoutStart(text: string, earlier: string): string {
  if (/ and /.test(text + earlier)) return text;
  // A range such as `-1 to -4` stays whole.
  const space = /(?<!\d to) (?!to [+-]?\d)/;
  const [words, others] = [text.split(space), earlier.split(space)];
  return words
    .slice(
      Math.max(
        0,
        words.findIndex((word, index) => word !== others[index]),
      ),
    )
    .join(' ');
}

/**
 * The old build cannot be asked about a shorter line. So one is looked for only where that build always gave one value,
 * and another is given now.
 */
async function shortest<State>(
  { play, recorded, outcome }: Mismatch<State>,
  key: string,
  { plays }: Baseline,
  performer: Performer<State>,
): Promise<Step<State>> {
  const [was, now] = [recorded.facts.get(key), outcome.facts.get(key)];
  const agrees = ({ label, facts }: PlayStep): boolean => label !== recorded.label || (facts.get(key) ?? was) === was;
  if (was === undefined || now === undefined || !plays.every(({ steps }) => steps.every(agrees))) return outcome.step;
  const session = await performer.sessionFor(play.setup);
  const read = await performer.read(play.setup);
  const shows = (step: Step<State>): boolean =>
    step.before !== undefined && labelAt(step.action, step.before) === recorded.label && read(step).get(key) === now;
  return shorten(session, outcome.step, { shows, limit: SHORTENING });
}
