// A process that plays some of a sweep's seeds for a test, or asks its bound for a reporter.
import { TaskError } from '@gametask/core/base';
import type { Sweep, SweepPlace, WorkerAnswer, WorkerRequest } from '@gametask/core/engine';
import { askBound, errorOf, playCase } from '@gametask/core/engine';
import { isTitled, readSpec } from './read-spec.ts';

async function findSweep({ test }: SweepPlace): Promise<{ sweep: Sweep<unknown>; needs: Set<string> }> {
  const { declared, needs } = await readSpec(test.file).catch((error: unknown) => {
    const [reason] = errorOf(error).message.split('\n');
    throw new TaskError('settings', `the spec does not load outside its runner: ${reason}`);
  });
  const within = (titles: string[]): string => JSON.stringify(titles.slice(0, -1));
  const titled = declared.filter((one) => isTitled(one, test.titles.at(-1)));
  const [found, twin] =
    titled.length > 1 ? titled.filter(({ titles }) => within(titles) === within(test.titles)) : titled;
  if (!found || twin) throw new TaskError('settings', 'the spec does not declare exactly one sweep with this title');
  const { timeout, retry, ...options } = found.options;
  return { sweep: { ...options, goal: found.goal } as Sweep<unknown>, needs };
}

let loaded: ReturnType<typeof findSweep> | undefined;

async function answer(request: WorkerRequest): Promise<unknown> {
  loaded ??= findSweep(request.place);
  const { sweep, needs } = await loaded;
  if ('judge' in request) return askBound(sweep, request.judge);
  if (needs.size > 0)
    throw new TaskError('settings', `the spec uses ${[...needs].join(' and ')}, which only its runner can run`);
  return playCase(sweep, request.play, request.place);
}

let last: Promise<unknown> = Promise.resolve();

process.on('message', (request: WorkerRequest) => {
  last = last
    .then(() => answer(request))
    .then(
      (value): WorkerAnswer => ({ value }),
      (error): WorkerAnswer => ({ error: errorOf(error) }),
    )
    .then((reply) => process.send?.(reply));
});
process.on('disconnect', () => process.exit());
