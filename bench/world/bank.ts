import type { Action } from 'gametask';
import { defineWorld, type Edit, type Proposal, type WorldDefinition } from 'gametask/world';
import * as z from 'zod';

const types = {
  account: z.object({ gold: z.int().min(0), pin: z.string(), tags: z.array(z.string()).max(3) }),
  vault: z.object({ gold: z.int() }),
};

export type Bank = WorldDefinition<typeof types>;

export const transfer = (from: number, to: number, gold: number): Edit[] => [
  { op: 'add', path: `account.a${from}.gold`, value: -gold },
  { op: 'add', path: `account.a${to}.gold`, value: gold },
];

/** A world of any size, in which turn `n` moves a coin between two accounts. `propose` replaces that. */
export function bank(accounts: number, propose?: (action: Action) => Proposal): Bank {
  const account = Array.from({ length: accounts }, (_, n) => [`a${n}`, { gold: 1000, pin: `p${n}`, tags: [] }]);
  const pay = ({ n }: Action): Proposal => {
    const [from, to] = [(Number(n) * 7919) % accounts, (Number(n) * 7919 + 1) % accounts];
    // Without the stamps a small bank returns to earlier states, whose files need no writing.
    const stamps = [from, to].map((id): Edit => ({ op: 'set', path: `account.a${id}.tags`, value: [`turn ${n}`] }));
    return { narration: 'A coin changes hands.', changes: [...transfer(from, to, 1), ...stamps] };
  };
  return defineWorld({
    name: 'bank',
    types,
    start: { account: Object.fromEntries(account), vault: { main: { gold: 5 } } },
    agents: {
      teller: {
        may: { allow: ['account'], deny: ['account.*.pin'] },
        propose: ({ action }) => (propose ?? pay)(action),
      },
    },
    rules: {
      'gold only changes hands': (state, { before, touched }) => {
        const ids = touched.map((ref) => ref.slice('account.'.length));
        return ids.reduce((sum, id) => sum + (state.account[id]?.gold ?? 0) - (before.account[id]?.gold ?? 0), 0) === 0;
      },
    },
  });
}
