import { describe, expect, test } from 'vitest';
import { pig } from '../../examples/boardgame/pig.game.ts';
import { yard } from '../../examples/godot/yard.game.ts';
import { lighthouse } from '../../examples/ink/lighthouse.game.ts';
import { minecraft } from '../../examples/minecraft/minecraft.game.ts';
import { fishing } from '../../examples/python/fishing.game.ts';
import { mine } from '../../examples/rest/mine.game.ts';
import { playTask } from './helpers.ts';

describe('the planner, with no model', () => {
  const TASKS = [
    ['buy a boat', fishing, (s) => s.boat > 0, ['python']],
    ['smelt 3 ingots', mine, (s) => s.ingots >= 3],
    ['light the lamp', lighthouse, (s) => s.variables.lampLit],
    ['win the game', pig, (s) => s.ctx.gameover?.winner === '0'],
    ['collect 3 coins', yard, (s) => s.Yard.collected >= 3, ['godot']],
    ['kill 6 zombies', minecraft, (s) => s.kills >= 6, ['minecraft']],
  ];
  for (const [goal, game, done, tags] of TASKS) {
    test(goal, { timeout: 330_000, tags }, async () => {
      const run = await playTask({ game, goal, done, explore: 50 });
      expect([run.verdict, run.error, run.usage.modelCalls]).toEqual(['passed', undefined, 0]);
    });
  }
});
