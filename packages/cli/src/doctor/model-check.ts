import { BudgetSpent, duration, now } from '@gametask/core/base';
import { loadModelClient } from '@gametask/core/engine';
import * as z from 'zod';
import type { Patient, Result } from './game-checks.ts';

/** One small call, through the client that tasks use. */
export async function checkModel({ session: { settings } }: Patient): Promise<Result> {
  const { name } = settings.model;
  if (!name) return { mark: 'note', text: 'none is named (model.name or GAMETASK_MODEL), so the planner plays alone' };
  const { ModelClient } = await loadModelClient();
  const client = new ModelClient({ ...settings.model, retries: 0 }, {});
  const began = now();
  const { problem } = await client
    .ask({
      name: 'check',
      schema: z.object({ ready: z.boolean() }),
      prompt: { system: 'You answer in JSON only.', user: 'Answer with {"ready": true}.' },
    })
    .catch((error: unknown) => {
      if (error instanceof BudgetSpent) return { problem: error.message };
      throw error;
    });
  if (problem) return { mark: 'fail', text: `${name} gave no usable answer: ${problem}` };
  const answered = `${name} answered in ${duration(now() - began)}`;
  return { mark: 'ok', text: [answered, ...client.dialect.describe()].join('\n') };
}
