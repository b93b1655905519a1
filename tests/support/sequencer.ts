import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The longest files, roughly in order. */
const LONG = [
  'packaging/install',
  'browser/fixture',
  'browser/examples',
  'studio/games',
  'report/whole-run',
  'adapters/examples',
  'runner/kept',
  'browser/safety',
  'routes/vitest',
  'baselines/playwright',
  'browser/headed',
  'browser/load',
  'games/outside',
  'baselines/vitest',
  'baselines/compare',
  'released/routes',
  'released/findings',
  'agents/mcp',
  'games/reworded',
  'oracles/headline',
  'docs/samples',
  'docs/tutorial',
];

/** Starts the longest files first, which Vitest can only do once it has timed them on this machine. */
export class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const sorted = await super.sort(files);
    const long = LONG.flatMap((name) => sorted.filter(({ moduleId }) => moduleId.endsWith(`/tests/${name}.test.ts`)));
    return [...new Set([...long, ...sorted])];
  }
}
