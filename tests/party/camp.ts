import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineGame } from 'gametask';
import { party } from 'gametask/adapters';
import { onTestFinished } from 'vitest';

export function inProject() {
  const root = mkdtempSync(join(tmpdir(), 'gametask party '));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return { root };
}

/**
 * Two players take things from the ground and give them to each other. `race` says, each time that it is asked, whether
 * taking pauses between its check and its change.
 */
export function camp({ race = () => false, ground = ['gem', 'coin'], rejoin, onAct, ...options } = {}) {
  let world: { ground: string[]; bags: Record<string, string[]>; ids: Record<string, string>; joined: string[] };
  const without = (list, item) => list.filter((other) => other !== item);
  const seat = (name, to) => () => {
    const observe = () => ({
      state: { id: world.ids[name], bag: world.bags[name], ground: world.ground },
      actions: [
        ...world.ground.map((item) => ({ kind: 'take', item })),
        ...world.bags[name].map((item) => ({ kind: 'give', item })),
      ],
    });
    async function act({ kind, item }) {
      onAct?.({ kind, item, name });
      if (!(kind === 'take' ? world.ground : world.bags[name]).includes(item)) return { ...observe(), rejected: true };
      if (kind === 'take' && race()) await Promise.resolve();
      if (kind === 'take') world.ground = without(world.ground, item);
      else world.bags[name] = without(world.bags[name], item);
      world.bags[kind === 'take' ? name : to].push(item);
      return observe();
    }
    function reset() {
      if (world.joined.includes(name)) rejoin?.(world, name);
      world.joined.push(name);
      return observe();
    }
    return { reset, observe, act };
  };
  const reset = () => {
    world = { ground: [...ground], bags: { ann: [], bob: [] }, joined: [], ids: { ann: 'a', bob: 'b' } };
  };
  return defineGame({
    name: 'camp',
    connect: party({ seats: { ann: seat('ann', 'bob'), bob: seat('bob', 'ann') }, reset, ...options }),
  });
}

export const gems = ({ ann, bob }) => [...ann.ground, ...ann.bag, ...bob.bag].filter((item) => item === 'gem').length;
