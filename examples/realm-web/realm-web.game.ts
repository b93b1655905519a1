import { defineGame } from 'gametask';
import { browser } from 'gametask/adapters';
import type { RealmState } from '../realm/realm.ts';
import { rules } from '../realm/rules.ts';

export const realmWeb = defineGame<RealmState>({
  name: 'realm-web',
  connect: browser({
    url: ({ seed, setup }) => `/?${new URLSearchParams({ seed: String(seed), setup: JSON.stringify(setup ?? {}) })}`,
    state: (window) => window.realm?.state,
    stepMs: 100,
  }),
  docs: ['../realm/docs/design.md'],
  always: rules,
});
