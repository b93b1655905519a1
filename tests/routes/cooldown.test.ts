import { defineGame } from 'gametask';
import { expect, test } from 'vitest';
import { quest } from './support.ts';

/** Work shows no change at first. For two turns the player can only be idle, and is then paid. */
const cooldown = (idle) =>
  defineGame({
    name: 'cooldown',
    connect() {
      let [gold, busy] = [0, 0];
      const look = () => ({ state: { gold }, actions: [{ kind: busy > 0 ? idle : 'work' }] });
      return {
        reset() {
          [gold, busy] = [0, 0];
          return look();
        },
        act({ kind }) {
          if (kind !== look().actions[0].kind) return { ...look(), rejected: true };
          busy = kind === 'work' ? 2 : busy - 1;
          if (busy === 0) gold++;
          return look();
        },
      };
    },
  });

test.each(['wait', 'rest'])(
  'a move whose effect comes later stays in the route, between turns of "%s"',
  async (idle) => {
    const task = quest();
    const options = { game: cooldown(idle), goal: 'earn 3 gold', done: (s) => s.gold >= 3 };
    expect((await task.run({}, options)).storedRoute.saved).toBe(true);
    expect(JSON.parse(task.text())).not.toHaveProperty('hint');
    expect(await task.inCi({}, options)).toMatchObject({ verdict: 'passed', storedRoute: { status: 'followed' } });
  },
);
