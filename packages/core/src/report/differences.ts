import type { Difference, Run } from '../contract/run.ts';
import { aligned, counted, oneLine } from '../lib/text.ts';
import { HERE, stepLines } from './steps.ts';

// What the terminal, the diagnosis and the HTML report say of a baseline.

const MAX_SHOWN = 3;
const MAX_TITLES = 10;
const MAX_NAMES = 5;

export function baselineHeadline({ baseline, differences = [] }: Run, goal: string): string {
  const [first] = differences;
  if (first) {
    const more = differences.length > 1 ? ` (and ${counted(differences.length - 1, 'more difference')})` : '';
    return `The game plays differently in ${goal}: ${oneLine(first.title)}${more}`;
  }
  if (baseline?.status === 'missing') return `No baseline for ${goal}, and this run may not record one`;
  if (baseline?.status === 'left') return `The first part records how the game plays in ${goal}`;
  return baseline?.status === 'same' ? `The game plays as it did in ${goal}` : `Recorded how the game plays in ${goal}`;
}

export function baselineAdvice({ baseline }: Run): string {
  if (baseline?.status === 'missing') return 'run it outside CI, then commit the file';
  return `if this was meant, ${baseline?.accept}, then review and commit the file`;
}

/** Such as `12 plays of 340 steps, recorded`. */
export function baselineSentence({ baseline, differences = [] }: Run): string | undefined {
  if (!baseline || baseline.status === 'missing') return baseline && 'not recorded';
  const { status, plays, steps, accepted = [], diceMoved } = baseline;
  const outcome = {
    recorded: 'recorded',
    updated: `updated, accepting ${counted(accepted.length, 'difference')}`,
    same: 'no difference',
    left: 'left to the first part',
    differs: counted(differences.length, 'difference'),
  }[status];
  const dice = diceMoved && status === 'same' ? ' beyond chance (the dice fell otherwise)' : '';
  return `${counted(plays, 'play')} of ${counted(steps, 'step')}, ${outcome}${dice}`;
}

export function addedSentence({ baseline }: Run): string | undefined {
  return baseline?.added.length ? `New, which fails nothing: ${listed(baseline.added)}` : undefined;
}

/** How far a difference reaches, and where its repro starts. */
export function reachSentence({ plays, alsoAt, seed, setup }: Difference, { baseline }: Run): string {
  const also = alsoAt ? `, also at ${listed(alsoAt)}` : '';
  const from = setup === undefined ? '' : `, setup ${oneLine(JSON.stringify(setup), 100)}`;
  return `In ${plays} of ${counted(baseline?.plays ?? plays, 'play')}${also}. Seed ${seed}${from}.`;
}

/** The first few in full, and the others by their titles. */
export function differenceBlocks(run: Run): string[][] {
  const { differences = [] } = run;
  const rest = differences.slice(MAX_SHOWN);
  return [
    ...differences.slice(0, MAX_SHOWN).flatMap((difference, index) => [
      [
        ...(differences.length > 1 ? [`${index + 1}. ${oneLine(difference.title)}`] : []),
        ...aligned([
          ['was', oneLine(difference.was, 300)],
          ['now', oneLine(difference.now, 300)],
          ['model', difference.claim && `claims: ${oneLine(difference.claim, 400)}`],
          ['see', difference.pictures?.file && oneLine(difference.pictures.file, 300)],
        ]),
      ],
      [
        ...(difference.steps.length > 0 ? stepLines(difference.steps, HERE) : [`0   (a fresh game)         ${HERE}`]),
        reachSentence(difference, run),
      ],
    ]),
    [
      ...rest.slice(0, MAX_TITLES).map(({ title }, index) => `${index + MAX_SHOWN + 1}. ${oneLine(title)}`),
      ...(rest.length > MAX_TITLES ? [`and ${rest.length - MAX_TITLES} more`] : []),
    ],
  ];
}

function listed(names: string[]): string {
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '';
  return (
    names
      .slice(0, MAX_NAMES)
      .map((name) => oneLine(name, 60))
      .join(', ') + more
  );
}
