import { readFileSync } from 'node:fs';
import { play } from 'gametask';
import { expect, test } from 'vitest';
import { tempFolder } from '../routes/support.ts';
import { toy } from './toy.ts';

const hunt = (endsAt) =>
  toy(
    { job: { phase: 'p', kills: 0, required: 6 } },
    {
      attack: ({ job }) =>
        void Object.assign(job, { kills: job.kills + 1, phase: job.kills + 1 >= endsAt ? 'q' : 'p' }),
    },
  );

test('a short count that only the goal shows has a repro that can be judged without the goal', async () => {
  const root = tempFolder();
  const task = { game: hunt(5), goal: 'kill 6', done: (s) => s.job.phase === 'q', suspect: ['count'], explore: 0 };
  const [finding] = (await play(task, { root })).findings;
  const repro = JSON.parse(readFileSync(`${root}/${finding.reproFile}`, 'utf8'));
  expect(repro.outcome).toMatchObject({ 'job.phase': '"p" -> "q"' });
});
