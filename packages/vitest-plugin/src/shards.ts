import { readFileSync } from 'node:fs';
import type { TestSpecification, Vitest } from 'vitest/node';

/**
 * Vitest deals whole files to shards, so a file with a sweep or a baseline in parts is given to every shard, which skips
 * the parts of the others. Parts that the text does not show stay whole on one shard.
 */
export function shareSweeps(vitest: Vitest): void {
  const { shard, sequence } = vitest.config;
  if (!shard) return;
  const { index, count } = shard;
  const Own = sequence.sequencer;
  sequence.sequencer = class extends Own {
    override shard = async (specs: TestSpecification[]): Promise<TestSpecification[]> => {
      const shared = specs.filter(({ moduleId }) =>
        /\bgame(?:Sweep|Baseline)\b.*\bparts\b/s.test(readFileSync(moduleId, 'utf8')),
      );
      const files = shared.map(({ moduleId }) => moduleId);
      for (const { project } of shared) project.provide('gametaskShard', { index, count, files });
      return [...(await new Own(vitest).shard(specs.filter((spec) => !shared.includes(spec)))), ...shared];
    };
  };
}
