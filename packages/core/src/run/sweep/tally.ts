import type { Finding } from '../../contract/finding.ts';
import type { Run } from '../../contract/run.ts';
import { type SweepPlay, type SweepReport, sweepResult } from '../../contract/sweep.ts';
import { isTaskError, messageOf, TaskError } from '../../lib/errors.ts';
import { redact } from '../../lib/secrets.ts';
import { counted } from '../../lib/text.ts';
import { askRule } from '../../lib/user-code.ts';
import type { SweepOptions } from './options.ts';
import type { Played } from './play-case.ts';

const MAX_NOTES = 10;

/** Adds up what plays, or the parts of a sweep, spent and found. The first to show a bug stands for the rest. */
export function addUp(base: Run, all: Omit<Played, 'play'>[]): Run {
  const findings = new Map<string, Finding>();
  for (const finding of all.flatMap((one) => one.findings))
    if (!findings.has(finding.id)) findings.set(finding.id, finding);
  const uses = all.flatMap(({ modelUse }) => modelUse ?? []);
  return {
    ...base,
    findings: [...findings.values()],
    usage: { ...base.usage, ...sums(all.map(({ usage }) => usage)) },
    actionsBy: sums(all.map(({ actionsBy }) => actionsBy)),
    error: all.find(({ error }) => error)?.error ?? base.error,
    notes: [...new Set([...base.notes, ...all.flatMap(({ notes }) => notes)])].slice(0, MAX_NOTES),
    model: all[0]?.model,
    modelUse: uses[0] && { ...uses[0], ...sums(uses), analysis: undefined },
    rules: all[0]?.rules,
  };
}

function sums(records: object[]): Record<string, number> {
  const total: Record<string, number> = {};
  for (const [key, value] of records.flatMap((record) => Object.entries(record)))
    if (typeof value === 'number') total[key] = (total[key] ?? 0) + value;
  return total;
}

export function askBound<State>({ expect, measures }: SweepOptions<State>, plays: SweepPlay[]): SweepReport['bound'] {
  if (!expect) return undefined;
  const result = sweepResult(plays, ['steps', ...Object.keys(measures ?? {})]);
  const answered = (): boolean => {
    const answer = expect(result);
    if (answer === undefined) throw new TaskError('predicate', 'expect returned nothing; it must return true or false');
    return answer;
  };
  return { met: askRule('expect', answered), text: redact(String(expect)) };
}

/** Gives a sweep its verdict. `ask` is called only with every play in hand: a share of the seeds proves nothing. */
export async function concludeSweep(
  run: Run,
  sweep: SweepReport,
  ask: (plays: SweepPlay[]) => Promise<SweepReport['bound']>,
): Promise<Run> {
  const { plays, planned, part, measured = [] } = sweep;
  const notes = [...run.notes];
  let { error } = run;
  let bound: SweepReport['bound'];
  if (!part && !error && plays.length === planned) {
    try {
      if (run.usage.actions === 0 && plays.every(({ won }) => won))
        throw new TaskError('predicate', 'done held before any action, so the sweep would test nothing');
      bound = await ask(plays);
    } catch (problem) {
      error = errorOf(problem);
    }
    for (const name of measured.filter((own) => plays.every(({ measures }) => measures[own] === undefined)))
      notes.push(`measures.${name} was undefined in every play, so its figures are NaN.`);
    const late = plays.filter(({ stop }) => stop === 'seconds').length;
    if (late > 0) notes.push(`${counted(late, 'play')} ran out of time (budget.seconds), so the figures may vary.`);
  } else if (!part && plays.length < planned) {
    const message = `only ${plays.length} of ${counted(planned, 'play')} were made, so the bound was not checked`;
    if (error || run.findings.length > 0) notes.push(`The sweep stopped: ${message}.`);
    else error = { kind: 'aborted', message };
  }
  const verdict = run.findings.length > 0 ? 'bug' : error ? 'error' : bound?.met === false ? 'missed' : 'passed';
  return { ...run, verdict, error, notes: plays.length > 0 ? notes : run.notes, sweep: { ...sweep, bound } };
}

export function errorOf(problem: unknown): NonNullable<Run['error']> {
  return { kind: isTaskError(problem) ? problem.kind : 'internal', message: redact(messageOf(problem)) };
}
