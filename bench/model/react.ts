// The baseline: a thought and one action a call, from the raw state, through the same client and guarded step.
import type { Task } from 'gametask';
import * as z from 'zod';
import { readDocs } from '../../packages/core/src/perception/docs.ts';
import { ActionCatalog, wordingOf } from '../../packages/core/src/players/model/action-catalog.ts';
import { offersMeant } from '../../packages/core/src/players/model/match.ts';
import { PromptDocs } from '../../packages/core/src/players/model/prompt-docs.ts';
import { createSession } from '../../packages/core/src/run/create-session.ts';
import { resolveSettings } from '../../packages/core/src/run/settings/resolve.ts';
import { modelOf } from '../../packages/core/src/session/model-client.ts';
import type { Session } from '../../packages/core/src/session/session.ts';
import type { Contestant } from './contest.ts';

const REMEMBERED_STEPS = 10;
const INSTRUCTIONS = `You play a game to test it. Each turn, give a short "thought" and then one "action" from those on offer.`;
const EXAMPLE = {
  user: 'State: {"room":"barn","apples":0}\nOn offer: take basket | go orchard\nGoal: bring the cook 4 apples',
  answer: { thought: 'Picking needs the basket.', action: 'take basket' },
};
const schema = z.object({ thought: z.string(), action: z.string() });

export function react({ docs }: { docs: boolean }): Contestant {
  return async ({ game: built, goal, done, ...settings }: Task<unknown>, host) => {
    // The built package and its source declare the same types twice.
    const game = built as unknown as Session<unknown>['game'];
    const session = createSession(game, await resolveSettings(game, settings as object, {}), host as object);
    const manual = docs ? new PromptDocs(await readDocs(session)).plain(Number.POSITIVE_INFINITY) : '';
    const system = `${INSTRUCTIONS}\n${manual}`;
    const history: string[] = [];
    let completed = false;
    let step = await session.reset();
    await session.budgets.within({ ...session.settings.budget, setting: 'budget' }, async () => {
      while (!completed) {
        if (step.over) step = await session.reset();
        const user = [
          ...history.slice(-REMEMBERED_STEPS),
          `State: ${JSON.stringify(step.state)}`,
          `Game says: ${step.text}`,
          `On offer: ${session
            .offered()
            .map((offer) => wordingOf(offer))
            .join(' | ')}`,
          `Goal: ${goal}`,
        ].join('\n');
        const { value } = await modelOf(session).ask({
          name: 'react',
          schema,
          prompt: { system, examples: [EXAMPLE], user },
        });
        const [action] = value ? offersMeant(new ActionCatalog(session), session.offered(), value.action, step) : [];
        if (action) step = await session.step(action, { by: 'model' });
        history.push(
          `Thought: ${value?.thought} Action: ${value?.action} Observation: ${action ? step.text : 'Not on offer.'}`,
        );
        completed = done(step.state, step as never);
      }
    });
    await session.close();
    const { actions, modelCalls, inputTokens } = session.usage;
    const calls = modelCalls - modelOf(session).retries;
    return { completed, actions, routeLength: completed ? step.number : 0, calls, inputTokens, modelActions: actions };
  };
}
