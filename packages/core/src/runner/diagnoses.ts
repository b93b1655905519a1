import { existsSync, readFileSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { Host } from '../contract/host.ts';
import { folderFor } from '../contract/report-folder.ts';
import type { Run } from '../contract/run.ts';
import { plain, redactJson } from '../lib/secrets.ts';
import { pathFrom } from '../lib/text-file.ts';
import { diagnose } from '../report/diagnosis.ts';
import { removeReport, writeReport } from '../report/files.ts';
import { repairsIn } from '../report/phrases.ts';
import type { TestRecord } from '../report/suite.ts';
import { slim } from '../run/recording/slim.ts';
import type { Project } from './project.ts';

/**
 * Writes the diagnosis of a run that has something to say, and removes an old one otherwise. Returns the Run as it
 * travels to the reporter, which may be on another machine. `failedWith` is what else failed the test.
 */
export function withDiagnosis(given: Run, project: Project, { test }: Host, failedWith?: string): Run {
  // A run whose settings were wrong never had a session to redact it and give it a folder.
  const run = given.folder ? { ...given, trace: given.trace && slim(given.trace) } : plain(given);
  const folder = run.folder ?? folderFor(project, test, run.goal, [run.game, run.seed, run.setup]);
  const file = resolve(project.root, folder, 'diagnosis.md');
  if (run.verdict === 'passed' && run.findings.length + repairsIn(run).length === 0 && failedWith === undefined) {
    // The diagnosis of an attempt that failed is what explains a flaky test.
    if (!test?.retry) removeReport(file);
    return run;
  }
  const place = test && redactJson({ ...test, file: pathFrom(project.root, test.file) });
  const problem = writeReport(file, diagnose(run, place, failedWith, project.root));
  if (problem) return { ...run, notes: [...run.notes, problem] };
  const repros = run.findings.flatMap(({ reproFile }) =>
    reproFile && existsSync(resolve(project.root, reproFile))
      ? [[reproFile, readFileSync(resolve(project.root, reproFile), 'utf8')]]
      : [],
  );
  return { ...run, diagnosis: pathFrom(project.root, file), repros: Object.fromEntries(repros) };
}

/** When shards are merged, writes the diagnoses and repros that were left on other machines. Returns any problems. */
export function restoreFiles(tests: TestRecord[], { root, outputDir }: Project): string[] {
  return tests.flatMap((test) =>
    test.runs.flatMap((run) => {
      const failedWith = run.kind === 'script' && test.outcome === 'failed' ? test.errors[0]?.message : undefined;
      const files = Object.entries(run.repros ?? {}).map(([file, text]): [string, () => string] => [file, () => text]);
      if (run.diagnosis) files.push([run.diagnosis, () => diagnose(run, test, failedWith, root)]);
      return files.flatMap(([name, text]) => {
        const file = resolve(root, name);
        return file.startsWith(outputDir + sep) && !existsSync(file) ? (writeReport(file, text()) ?? []) : [];
      });
    }),
  );
}
