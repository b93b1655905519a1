import { resolve } from 'node:path';
import { diagnose } from '../report/diagnosis.ts';
import { plain } from '../report/facts.ts';
import { removeReport, writeReport } from '../report/files.ts';
import { folderFor, pathFrom } from '../report/folder.ts';
import { redactJson } from '../report/secrets.ts';
import { slug } from '../report/text.ts';
import { slim } from '../report/trace.ts';
import type { Host } from '../task/host.ts';
import type { Run } from '../task/run.ts';
import type { Project } from './project.ts';

/** Writes the diagnosis of a run that has something to say, and removes an old one otherwise. Returns the final Run. */
export function withDiagnosis(given: Run, project: Project, { test }: Host, testFailed = false): Run {
  // A run whose settings were wrong never had a session to redact it and give it a folder.
  const run = given.folder ? { ...given, trace: given.trace && slim(given.trace) } : plain(given);
  const folder = run.folder ?? folderFor(project, test, run.goal, [run.game, run.seed, run.setup]);
  const file = resolve(project.root, folder, run.player ? `diagnosis-${slug(run.player)}.md` : 'diagnosis.md');
  if (run.verdict === 'passed' && run.findings.length === 0 && !testFailed) {
    // The diagnosis of an attempt that failed is what explains a flaky test.
    if (!test?.retry) removeReport(file);
    return run;
  }
  const place = test && redactJson({ ...test, file: pathFrom(project.root, test.file) });
  const problem = writeReport(file, diagnose(run, place));
  return problem ? { ...run, notes: [...run.notes, problem] } : { ...run, diagnosis: pathFrom(project.root, file) };
}
