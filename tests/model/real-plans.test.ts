// What a frontier model answered to these tasks' prompts. It shows that such plans still run, and nothing of how a model plays.
import { expect, test } from 'vitest';
import { definitionOf } from '../../bench/yardstick/builds.ts';
import { loadGame } from '../../bench/yardstick/load.ts';
import plans from './fixtures/plans.json';
import { playScripted } from './support.ts';

test.each(plans)("a real model's plans finish a task of $game", async ({ game: name, task, answers }) => {
  const game = await loadGame('open', name);
  const { goal, done } = game.tasks[task];
  // Without the planner's help, which each plan ends by asking for.
  const script = (_, index) => ({ plan: answers[index]?.plan.filter((item) => typeof item === 'string') });
  const { run } = await playScripted(
    { game: definitionOf(game, () => game.create()), goal, done, routes: { shortenActions: 0 } },
    script,
  );
  expect([run.verdict, run.usage.modelCalls, run.actionsBy.planner]).toEqual(['passed', answers.length, undefined]);
});
