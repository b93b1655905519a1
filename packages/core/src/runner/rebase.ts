import { resolve } from 'node:path';
import type { RouteFacts, Run } from '../contract/run.ts';
import { pathFrom } from '../lib/text-file.ts';

/** A Run's paths start at its own project's folder, and those of a suite's reports at the suite's. */
export function rebase(run: Run, from: string, to: string): Run {
  if (from === to) return run;
  const moved = (file: string): string => pathFrom(to, resolve(from, file));
  const withRoute = <Facts extends RouteFacts>(facts: Facts): Facts => ({
    ...facts,
    storedRoute: facts.storedRoute && { ...facts.storedRoute, file: moved(facts.storedRoute.file) },
  });
  return {
    ...withRoute(run),
    plays: run.plays?.map(withRoute),
    baseline: run.baseline && { ...run.baseline, file: moved(run.baseline.file) },
    sweep: run.sweep && { ...run.sweep, file: run.sweep.file && moved(run.sweep.file) },
    lines: run.lines?.map((one) => ({ ...one, file: moved(one.file) })),
    diagnosis: run.diagnosis && moved(run.diagnosis),
    findings: run.findings.map((finding) => ({ ...finding, reproFile: finding.reproFile && moved(finding.reproFile) })),
    repros: Object.fromEntries(Object.entries(run.repros ?? {}).map(([file, text]) => [moved(file), text])),
  };
}
