import type { RealmState } from './realm.ts';

/** What the design document promises of every state, however the game is reached. */
export const rules: Record<string, (state: RealmState) => boolean> = {
  'gold is never negative': ({ player }) => player.gold >= 0 && player.banked >= 0,
  'health stays between 0 and its maximum': ({ player }) => player.hp >= 0 && player.hp <= player.maxHp,
  'a stack holds 1 to 20 items': ({ player }) => player.inventory.every(({ count }) => count >= 1 && count <= 20),
  'the player stays inside the zone': ({ player: { position }, zone: { bounds } }) =>
    (['x', 'y', 'z'] as const).every(
      (axis) => position[axis] >= bounds.min[axis] && position[axis] <= bounds.max[axis],
    ),
};
