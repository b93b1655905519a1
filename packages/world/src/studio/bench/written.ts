import { parseOrExplain, section, TaskError } from '@gametask/core/base';
import type { ModelClient } from '@gametask/core/engine';
import * as z from 'zod';
import { readJson } from '../files.ts';
import { routeSchema } from '../rules/blueprint.ts';
import { earned } from './result.ts';
import { type Agreement, agreementOf, criticise, scoreExactly, type Verdicts } from './score.ts';
import type { Subject } from './subject.ts';

const reportsSchema = z.array(
  section({ game: z.string(), text: z.string().max(10_000), repro: routeSchema.optional() }),
);

export interface WrittenResult {
  version: 1;
  bugs: number;
  found: number;
  falseReports: number;
  agreement?: Agreement;
  reports: (z.output<typeof reportsSchema>[number] & Verdicts)[];
}

/** Scores reports that a person or another tool wrote: exactly where they have a repro, and by the critic if there is one. */
export async function scoreWritten(file: string, subjects: Subject[], critic?: ModelClient): Promise<WrittenResult> {
  const cases = parseOrExplain(reportsSchema, readJson(file), file).map((report, index) => {
    const subject = subjects.find(({ game }) => game.name === report.game);
    if (!subject) throw new TaskError('settings', `${file}: [${index}].game: there is no game "${report.game}"`);
    if (critic || (report.repro && subject.trips)) return { report, subject };
    throw new TaskError('settings', `${file}: [${index}] cannot be scored by a repro, so name a model to judge it`);
  });
  const reports: WrittenResult['reports'] = [];
  for (const { report, subject } of cases) {
    reports.push({
      ...report,
      ...(await scoreExactly(subject, report)),
      ...(critic && (await criticise(critic, subject, report))),
    });
  }
  const ids = reports.map(earned);
  return {
    version: 1,
    bugs: subjects.flatMap(({ bugs }) => bugs).length,
    found: new Set(ids.filter(Boolean)).size,
    falseReports: ids.filter((id) => id === null).length,
    agreement: agreementOf(reports),
    reports,
  };
}
