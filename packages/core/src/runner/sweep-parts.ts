import type { Run } from '../contract/run.ts';
import type { SweepReport } from '../contract/sweep.ts';
import { describeRun } from '../report/message.ts';
import type { TestRecord } from '../report/suite.ts';
import { addUp, concludeSweep } from '../run/sweep/tally.ts';
import { type SweepPlace, SweepWorker } from '../run/sweep/worker.ts';
import { withDiagnosis } from './diagnoses.ts';
import { projectOf } from './project.ts';

type Place = Pick<SweepPlace, 'root' | 'configPath'>;

/** Makes one test of each sweep that was played in parts, and judges it. A part that is missing fails it. */
export async function joinSweeps(tests: TestRecord[], place: Place): Promise<{ tests: TestRecord[]; failed: boolean }> {
  const sweeps = new Map<string, TestRecord[]>();
  const others = tests.filter((test) => {
    const sweep = test.runs[0]?.sweep;
    if (!sweep?.part) return true;
    const key = JSON.stringify([test.file, test.project, test.titles.slice(0, -1), sweep.title, test.repeat]);
    sweeps.set(key, [...(sweeps.get(key) ?? []), test]);
    return false;
  });
  const joined: TestRecord[] = [];
  for (const parts of sweeps.values()) joined.push(await joinParts(parts, place));
  return { tests: [...others, ...joined], failed: joined.some(({ outcome }) => outcome === 'failed') };
}

async function joinParts(parts: TestRecord[], place: Place): Promise<TestRecord> {
  const partOf = ({ runs }: TestRecord): number => runs[0]?.sweep?.part?.index ?? 0;
  const [first] = parts.sort((a, b) => partOf(a) - partOf(b)) as [TestRecord];
  const runs = parts.flatMap((test) => test.runs);
  const [run] = runs as [Run & { sweep: SweepReport }];
  const byIndex = new Map(runs.flatMap(({ sweep }) => sweep?.plays ?? []).map((play) => [play.index, play]));
  const plays = [...byIndex.values()].sort((a, b) => a.index - b.index);
  const { file, project, line } = first;
  const test = { file, project, line, titles: [...first.titles.slice(0, -1), run.sweep.title] };
  const host = { ...(first.ranIn ?? { root: place.root, configPath: place.configPath }), test };
  const ms = parts.reduce((sum, part) => sum + part.ms, 0);
  const total = addUp({ ...run, ms, diagnosis: undefined }, runs);
  const judged = await concludeSweep(total, { ...run.sweep, plays, part: undefined }, () => {
    const worker = new SweepWorker(host);
    return worker.judge(plays).finally(() => worker.close());
  });
  const own = await projectOf(host);
  const whole = withDiagnosis(judged, own, host);
  whole.repros = Object.assign({}, ...runs.map(({ repros }) => repros));
  const errors =
    whole.verdict === 'passed' ? parts.flatMap((part) => part.errors) : [{ message: describeRun(whole, own) }];
  return { ...first, ...test, ms, runs: [whole], errors, outcome: errors.length > 0 ? 'failed' : 'passed' };
}
