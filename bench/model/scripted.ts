// Stand-ins for a model, with a known skill. They count calls and tokens, and say nothing of how any model plays.
import type { Action, Observation, Step } from 'gametask';
import { type ExampleGame, type ExampleTask, solve } from '../../examples/catalogue.ts';
import { actionsTo, actionText } from '../../packages/core/src/contract/step.ts';
import { seededRandom } from '../../packages/core/src/lib/random.ts';
import { meaningOf } from '../../packages/core/src/perception/meaning.ts';
import type { Script } from '../../tests/support/model-server.ts';

export interface Position {
  example: { game: ExampleGame<unknown>; task: ExampleTask<unknown> };
  seed: number;
  step: Step<unknown>;
}

type StandIn = (position: Position) => Script;

/** Knows the solver's way, so many actions ahead. Its plans name things as the prompt does, not by id. */
export function knowing(foresight: number): StandIn {
  return (position) =>
    ({ name: question }) => {
      const {
        example: { game, task },
        seed,
        step,
      } = position;
      const after = actionsTo(step);
      const way = solve(game, task, { seed, after }).slice(0, foresight);
      if (question === 'react') return { thought: 'This is the way.', action: actionText(way[0] as Action) };
      const engine = game.engine();
      let seen = engine.reset({ seed, setup: task.setup });
      const labels = [...after, ...way].map((action) => {
        const label = actionText(meaningOf(action, seen.state));
        seen = engine.act(action) as Observation<unknown>;
        return label;
      });
      const runs: { action: string; times: number }[] = [];
      for (const action of labels.slice(after.length)) {
        const run = runs.at(-1);
        if (run?.action === action) run.times++;
        else runs.push({ action, times: 1 });
      }
      return {
        notes: 'This is the way.',
        plan: runs.map(({ action, times }) => (times > 1 ? `${action} x${times}` : action)),
      };
    };
}

/** Plans five of the kinds of action on offer at random. */
export const guessing: StandIn =
  ({ seed }) =>
  ({ user }, call) => {
    const random = seededRandom(seed * 1000 + call);
    const kinds = (/^On offer: (.*)$/m.exec(user)?.[1] ?? '').split('; ').map((listed) => /^\w*/.exec(listed)?.[0]);
    const plan = Array.from(
      { length: 5 },
      () => `${kinds[Math.floor(random() * kinds.length)]}${random() < 0.2 ? ' until gone' : ''}`,
    );
    return { notes: 'Perhaps.', plan };
  };

export const babbling: StandIn = () => () =>
  'I would be delighted to help you with your game! Could you tell me more about it?';
