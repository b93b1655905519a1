// What a model must see to write code about a game: the exact shapes and values, and one example of each kind of step.
import type { Action, Json } from '../../../contract/game.ts';
import { type Step, stepsTo } from '../../../contract/step.ts';
import { isRecord } from '../../../lib/paths.ts';
import { redactJson } from '../../../lib/secrets.ts';
import { clipTokens, estimateTokens } from '../../../lib/tokens.ts';
import type { Session } from '../../../session/session.ts';
import { fitting, sections } from '../briefing.ts';
import { shareOut } from '../offer-list.ts';

const ITEMS_TO_SHOW = [200, 40, 12, 4, 2, 1];
const MOST_SAMPLE_CHANGES = 16;
const MOST_SEEN_VALUES = 30;
const VALUE_TOKENS = 80;
const SAID_TOKENS = 150;

export function samplesOfPlay<State>(session: Session<State>, tokens: number): string {
  const steps = session.rules.played().filter(({ fault, followsUnoffered }) => !fault && !followsUnoffered);
  const start = steps.find(({ number }) => number === 0) ?? stepsTo(session.current)[0]?.before ?? session.current;
  const tiers = tellingSteps(session, steps);
  const deepest = tiers
    .slice(0, 2)
    .flat()
    .reduce((best, step) => (step.number > best.number ? step : best), start);
  const restless = new Set(
    steps.flatMap(({ changes }) =>
      changes
        .map(({ field }) => field)
        .filter((field) => session.perception.isNoise(field) && !session.perception.hidden(field)),
    ),
  );
  const refuses = steps.some(({ rejected }) => rejected);
  return sections({
    Setup: jsonText(session.settings.setup ?? null, tokens * 0.02),
    'State at the reset': stateText(session, start.state, tokens * 0.2),
    'Text at the reset': start.text && jsonText(start.text, SAID_TOKENS * 2),
    [`State after ${deepest.number} actions`]:
      deepest === start ? '' : stateText(session, deepest.state, tokens * 0.12),
    'Actions seen on offer, with the values of their parameters': shareOut(
      offerLines(session, steps),
      tokens * 0.1,
      '\n',
    ),
    'Fields that change by themselves': fitting(restless, tokens * 0.01).join(', '),
    Refusals: refuses ? '' : 'none was seen, so this game may turn an action down without setting `refused`',
    'Steps, each chosen for showing something new (from several games, not in a row)': sampleLines(
      session,
      tiers.flat(),
      tokens * 0.55,
    ),
  });
}

/** As JSON, without what is hidden. Long lists and tables are cut to fit. */
export function stateText<State>({ perception }: Session<State>, state: unknown, tokens: number): string {
  let text = '';
  for (const most of ITEMS_TO_SHOW) {
    text = JSON.stringify(redactJson(pruned(state as Json, '', most, perception.hidden)));
    if (estimateTokens(text) <= tokens) break;
  }
  return clipTokens(text, Math.floor(tokens));
}

function pruned(value: Json, path: string, most: number, hidden: (path: string) => boolean): Json {
  if (Array.isArray(value)) {
    const items = value
      .slice(0, most)
      .map((item) => pruned(item, `${path}[${(isRecord(item) && (item.id ?? item.name)) || ''}]`, most, hidden));
    return value.length > most ? [...items, `(${value.length - most} more)`] : items;
  }
  if (!isRecord(value)) return value;
  const pathTo = (key: string): string => (path ? `${path}.${key}` : key);
  const entries = Object.entries(value).filter(([key]) => !hidden(pathTo(key)));
  const kept = entries.slice(0, most * 10).map(([key, item]) => [key, pruned(item, pathTo(key), most, hidden)]);
  if (entries.length > kept.length) kept.push(['...', `(${entries.length - kept.length} more)`]);
  return Object.fromEntries(kept);
}

function jsonText(value: unknown, tokens: number): string {
  if (typeof value === 'number' || value === undefined) return String(value);
  return clipTokens(JSON.stringify(redactJson(value)), Math.floor(tokens));
}

function offerLines<State>(session: Session<State>, steps: readonly Step<State>[]): ((tokens: number) => string)[] {
  const kinds = new Map<string, Map<string, Set<string>>>();
  const seen = new Set<Action>();
  for (const action of steps.flatMap((step) => session.offered(step))) {
    if (seen.has(action)) continue;
    seen.add(action);
    const params = kinds.get(action.kind) ?? new Map<string, Set<string>>();
    kinds.set(action.kind, params);
    for (const [name, value] of Object.entries(action)) {
      const values = params.get(name) ?? new Set();
      if (values.size <= MOST_SEEN_VALUES) params.set(name, values.add(jsonText(value, 30)));
    }
  }
  const some = (values: Set<string>, tokens: number): string => {
    const shown = [...values].slice(0, Math.min(MOST_SEEN_VALUES, fitting(values, tokens).length || 1));
    return shown.join('|') + (shown.length < values.size ? '|...' : '');
  };
  return [...kinds.values()].map(
    (params) => (tokens) =>
      `{${[...params].map(([name, values]) => `${name}: ${some(values, tokens / params.size)}`).join(', ')}}`,
  );
}

/** The steps that show a new kind of action, those that change a new field, and those that say something new. */
function tellingSteps<State>(session: Session<State>, steps: readonly Step<State>[]): Step<State>[][] {
  const seen = new Set<string>();
  const isNew = (...features: string[]): boolean =>
    features.filter((one) => !seen.has(one) && seen.add(one)).length > 0;
  const tiers: Step<State>[][] = [[], [], []];
  for (const step of steps.filter(({ passive }) => !passive)) {
    const kind = step.unoffered ? '' : step.action.kind;
    const fields = session.perception.meaningful(step).map(({ field }) => `${kind} changes ${field}`);
    const sentences = step.text.replace(/\d+/g, '').split(/[\p{Sentence_Terminal}\n]\s*/u);
    const tier = [isNew(`${kind} ${step.rejected} ${step.over}`), isNew(...fields), isNew(...sentences)].indexOf(true);
    tiers[tier]?.push(step);
  }
  return tiers;
}

/** Steps of one kind are shown together. */
function sampleLines<State>(session: Session<State>, steps: readonly Step<State>[], tokens: number): string {
  const lines = function* (): Generator<string> {
    for (const step of steps) yield stepLine(session, step);
  };
  return fitting(lines(), tokens).sort().join('\n');
}

/** `{"kind":"buy","item":"rope"} text "Sold."; gold 9 -> 5` */
export function stepLine<State>({ perception }: Session<State>, step: Step<State>): string {
  const meaningful = perception.meaningful(step);
  // What seems to change by itself may be the action's cost, and "no change" would mislead a rule.
  const changes = (meaningful.length > 0 ? meaningful : step.changes).filter(({ path }) => !perception.hidden(path));
  const rarestFirst = changes.toSorted(
    (a, b) => Number(perception.isAmbient(a.field)) - Number(perception.isAmbient(b.field)),
  );
  const partText = (value: Json | undefined, path: string): string =>
    jsonText(value && pruned(value, path, 12, perception.hidden), VALUE_TOKENS);
  const told = rarestFirst
    .slice(0, MOST_SAMPLE_CHANGES)
    .map(({ path, before, after }) => `${redactJson(path)} ${partText(before, path)} -> ${partText(after, path)}`);
  if (changes.length > told.length) told.push(`and ${changes.length - told.length} more`);
  const flags = [step.unoffered && 'not on offer', step.rejected && 'refused', step.over && 'over'].filter(Boolean);
  const head = [
    jsonText(step.action, VALUE_TOKENS),
    flags.length > 0 && `(${flags.join(', ')})`,
    step.text && `text ${jsonText(step.text, SAID_TOKENS)}`,
  ];
  return `${head.filter(Boolean).join(' ')}; ${told.join(', ') || 'no change'}`;
}
