import { fileURLToPath } from 'node:url';
import { defineGame } from 'gametask';
import { stdio } from 'gametask/adapters';
import type { RealmState } from './realm.ts';
import { rules } from './rules.ts';

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export const realm = defineGame<RealmState>({
  name: 'realm',
  connect: stdio({ command: process.execPath, args: [beside('server.js')] }),
  docs: [beside('docs/design.md')],
  always: rules,
});
