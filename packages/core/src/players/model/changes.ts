import type { Step } from '../../contract/step.ts';
import { COORDINATE } from '../../perception/english/keys.ts';
import { names } from '../../perception/english/names.ts';
import type { Fact } from '../../perception/facts.ts';
import type { Perception } from '../../perception/perception.ts';
import { groupBy } from './group.ts';
import { promptValue } from './outline.ts';

interface ChangeLine {
  text: string;
  fact: Fact;
  moved: boolean;
}

const LONGEST_CHANGED_VALUE = 80;
const VALUES_A_THING = 5;
/** A list in which more things than this changed at once is only named. */
const CROWD_OF_CHANGES = 16;

/** What differs between two steps, in exact values, with what is most likely the action's doing first. */
export function changesBetween<State>(
  perception: Perception<State>,
  before: Step<State>,
  after: Step<State>,
  { withNoise = false } = {},
): string[] {
  const { lost, gained } = withNoise
    ? perception.literal.differences(before.state, after.state)
    : perception.differences(before, after);
  // Things of one name share a path, so values are paired off: equal ones first.
  const gone = groupBy(unmatched(lost, gained).reverse(), ({ path }) => path);
  const entries: ChangeLine[] = [];
  const come: Fact[] = [];
  for (const fact of unmatched(gained, lost)) {
    const old = gone.get(fact.path)?.pop();
    if (old) entries.push({ text: `${fact.path} ${exact(old)} -> ${exact(fact)}`, fact, moved: true });
    else come.push(fact);
  }
  const all = entries.concat(things('+', come), things('-', [...gone.values()].flat().reverse()));
  const lists = groupBy(all, ({ fact }) => listOf(fact));
  const crowds = new Set(
    [...lists].flatMap(([list, own]) =>
      list && new Set(own.map(({ fact }) => changedItem(fact))).size > CROWD_OF_CHANGES ? list : [],
    ),
  );
  const isOwn = ({ field }: Fact): boolean => names('inventory', field) || names('objective', field);
  const rank = ({ fact, moved }: ChangeLine): number => {
    if (isOwn(fact)) return 0;
    if (perception.noise.covers(fact.field)) return 4;
    return moved ? (COORDINATE.test(fact.field) ? 3 : 1) : 2;
  };
  const told = all.filter(({ fact }) => isOwn(fact) || !crowds.has(listOf(fact))).sort((a, b) => rank(a) - rank(b));
  return [...told.map(({ text }) => text), ...[...crowds].map((list) => `much in ${list}`)];
}

/** One entry for each thing that came or went, however many values it has. */
function things(sign: '+' | '-', facts: Fact[]): ChangeLine[] {
  return [...groupBy(facts, (fact) => /^.*\]/.exec(fact.path)?.[0] ?? fact.path)].map(([thing, own]) => {
    const [fact] = own as [Fact];
    const isItem = thing.endsWith(`[${fact.value}]`) && thing === fact.path;
    const values = own.slice(0, VALUES_A_THING).map((part) => `${part.path.slice(thing.length + 1)} ${exact(part)}`);
    const alone = isItem ? thing : `${fact.path} ${exact(fact)}`;
    const several = sign === '+' ? `${thing} {${values.join(', ')}}` : thing;
    return { text: sign + (own.length === 1 || isItem ? alone : several), fact, moved: false };
  });
}

function unmatched(facts: Fact[], others: Fact[]): Fact[] {
  const identity = ({ path, value }: Fact): string => `${path}=${JSON.stringify(value)}`;
  const twins = groupBy(others, identity);
  return facts.filter((fact) => !twins.get(identity(fact))?.pop());
}

const exact = ({ value }: Fact): string =>
  typeof value === 'number' ? String(value) : promptValue(value, LONGEST_CHANGED_VALUE);
const listOf = ({ field }: Fact): string => /^.*?(?:\[\]|\*)/.exec(field)?.[0] ?? '';
const changedItem = ({ path }: Fact): string => /^.*?\]/.exec(path)?.[0] ?? path;
