import { resolve } from 'node:path';
import type { Run } from '../contract/run.ts';
import { type SweepFigures, type SweepPlay, type SweepReport, sweepResult } from '../contract/sweep.ts';
import { type Distribution, histogram } from '../lib/statistics.ts';
import { aligned, grouped, oneLine, printable, shellWord } from '../lib/text.ts';
import { pathFrom } from '../lib/text-file.ts';

// What the terminal, the diagnosis and the HTML report say of a sweep.

const BARS = '▁▂▃▄▅▆▇█';
const BINS = 20;
const MAX_COMMANDS = 5;
const MAX_SEEDS = 30;
const MAX_SETUPS = 12;

const ENDINGS: Record<NonNullable<SweepPlay['stop']>, string> = {
  actions: 'ran out of actions',
  seconds: 'ran out of time',
  modelCalls: 'ran out of model calls',
  tokens: 'ran out of tokens',
  stalled: 'found no way on',
  over: 'game over',
  fault: 'crashed or hung',
};

export const endingOf = ({ stop }: SweepPlay): string => ENDINGS[stop ?? 'stalled'];

export const figure = (value: number): string => String(Number(value.toFixed(Math.abs(value) < 1 ? 4 : 2)));

/** Rounding never makes some look like none, or most like all. */
function percent(share: number): string {
  const rounded = Number((share * 100).toFixed(1));
  return `${share > 0 && share < 1 ? Math.min(99.9, Math.max(0.1, rounded)) : rounded}%`;
}

export function rateSentence({ wins, plays, rate, interval }: SweepFigures): string {
  if (plays.length === 0) return 'nothing was played';
  const range = `95% interval ${percent(interval.low)} to ${percent(interval.high)}`;
  return `won ${grouped(wins)} of ${grouped(plays.length)}, ${percent(rate)} (${range})`;
}

export function sweepHeadline({ plays, part, bound }: SweepReport, goal: string): string {
  const rate = rateSentence(sweepResult(plays));
  if (part) return `Part ${part.index} of ${part.count} of ${goal}, not judged alone: ${rate}`;
  return `${bound?.met === false ? 'Bound missed in' : 'Swept'} ${goal}: ${rate}`;
}

export function spreadSentence({ median, mean, p10, p90 }: Distribution): string {
  return `median ${figure(median)}, mean ${figure(mean)}, 80% from ${figure(p10)} to ${figure(p90)}`;
}

export const setupText = ({ setup }: Pick<SweepPlay, 'setup'>): string => oneLine(JSON.stringify(setup ?? null), 60);

/** To paste in the current folder. It starts the game as the sweep did, for a person to play. */
export function playCommand({ file, title }: SweepReport, { seed, setup }: SweepPlay, root: string): string {
  const spec = file ? [pathFrom(process.cwd(), resolve(root, file)), '--test', title] : [];
  const words = [...spec, '--seed', String(seed), ...(setup === undefined ? [] : ['--setup', JSON.stringify(setup)])];
  return `npx gametask play ${words.map((word) => shellWord(printable(word))).join(' ')}`;
}

/** The bound, each setup's rate and each measure's distribution; then the seeds that were lost. */
export function sweepBlocks({ sweep }: Run, root: string): string[][] {
  if (!sweep) return [];
  const { setups, measures, lost } = sweepResult(sweep.plays);
  const compared = setups.length > 1 ? setups : [];
  const facts = aligned([
    ['expected', sweep.bound?.met === false ? oneLine(sweep.bound.text, 300) : undefined],
    ...compared.slice(0, MAX_SETUPS).map((one): [string, string] => [setupText(one), rateSentence(one)]),
    ['...', compared.length > MAX_SETUPS ? `and ${grouped(compared.length - MAX_SETUPS)} more setups` : undefined],
    ...Object.entries(measures).map(([name, values]): [string, string] => [oneLine(name, 40), drawn(values)]),
  ]);
  const commands = aligned(
    lost.slice(0, MAX_COMMANDS).map((play) => [`lost (${endingOf(play)})`, playCommand(sweep, play, root)]),
  );
  const rest = lost.slice(MAX_COMMANDS);
  const seeds = rest.slice(0, MAX_SEEDS).map((play) => (compared[0] ? `${play.seed} ${setupText(play)}` : play.seed));
  const more = rest.length > MAX_SEEDS ? ` and ${grouped(rest.length - MAX_SEEDS)} more` : '';
  return [facts, rest.length > 0 ? [...commands, `also lost: seeds ${seeds.join(', ')}${more}`] : commands];
}

function drawn(values: Distribution): string {
  if (values.min === values.max) return `always ${figure(values.min)}`;
  const counts = histogram(values, BINS).map(({ count }) => count);
  const tallest = Math.max(...counts);
  const bars = counts.map((count) => BARS[Math.ceil((count / tallest) * BARS.length) - 1] ?? ' ');
  return `${figure(values.min)} ${bars.join('')} ${figure(values.max)}  ${spreadSentence(values)}`;
}
