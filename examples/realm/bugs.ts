import type { Action } from 'gametask';
import type { PlantedBug } from '../catalogue.ts';
import type { BugName } from './engine/bugs.ts';

const PARAMETER: Record<string, string> = {
  move: 'to',
  talk: 'to',
  choose: 'option',
  attack: 'target',
  interact: 'object',
  turnIn: 'quest',
  abandon: 'quest',
  deposit: 'amount',
  withdraw: 'amount',
};

/** Turns "move camp; attack bandit x5" into actions. */
export function script(commands: string): Action[] {
  return commands.split('; ').flatMap((command) => {
    const [, kind = '', value, times = '1'] = command.match(/^(\w+)(?: (?!x\d)(\S+))?(?: x(\d+))?$/) ?? [];
    const parameter = PARAMETER[kind] ?? 'item';
    const action: Action = value ? { kind, [parameter]: parameter === 'amount' ? Number(value) : value } : { kind };
    return Array.from({ length: Number(times) }, () => ({ ...action }));
  });
}

type Entry = Omit<PlantedBug, 'name' | 'repro'> & { repro: string };

const entries: Record<BugName, Entry> = {
  'cull-early': {
    kind: 'count',
    difficulty: 'medium',
    description: 'The bounty for 6 bandits can be turned in after 5.',
    task: 'cull',
    repro: 'talk captain; move camp; attack bandit x5; turnIn cull',
  },
  'quickbar-hang': {
    kind: 'hang',
    difficulty: 'medium',
    description: 'Using an item from the on-screen quick bar hangs the game. Using it from the bag works.',
    task: 'cull',
    repro: 'move camp; wait; quickUse potion',
  },
  'cliff-fall': {
    kind: 'position',
    difficulty: 'easy',
    description: 'The cliff path from the ridge lands below the harbour, and the player keeps falling.',
    task: 'signal',
    repro: 'move forest; move ridge; move harbour',
  },
  'cull-crash': {
    kind: 'crash',
    difficulty: 'easy',
    description: 'The halfway cheer of the bandit bounty is looked up by title instead of id, and throws.',
    task: 'cull',
    repro: 'talk captain; move camp; attack bandit x3',
  },
  'abandon-exit': {
    kind: 'crash',
    difficulty: 'hard',
    description: 'Abandoning the post round while carrying the parcel makes the server exit.',
    task: 'letter',
    repro: 'talk merchant; choose accept; move harbour; talk fisher; abandon letter',
  },
  'smelt-error': {
    kind: 'logged-error',
    difficulty: 'easy',
    description: 'Crafting an ingot logs a missing effect.',
    task: 'blade',
    repro: 'move forge; buy ore x2; craft ingot',
  },
  'flare-not-reissued': {
    kind: 'stuck',
    difficulty: 'hard',
    description: 'Taking the signal errand again after abandoning it gives no flare, so it can never be finished.',
    task: 'signal',
    repro: 'move harbour; talk ferryman; choose accept; abandon signal; talk ferryman; choose accept',
  },
  'key-lost-on-death': {
    kind: 'stuck',
    difficulty: 'hard',
    description: 'Dying destroys the den key, and there is no other.',
    task: 'chief',
    repro:
      'talk captain; move camp; attack bandit x6; turnIn cull; move town; talk captain; choose accept; ' +
      'move camp; move den; attack chief x4',
  },
  'fares-frozen': {
    kind: 'stuck',
    difficulty: 'medium',
    description: 'After asking the ferryman about fares, no answer closes the dialogue.',
    task: 'signal',
    repro: 'move harbour; talk ferryman; choose fares; choose goodbye',
  },
  'slow-mine': {
    kind: 'slow',
    difficulty: 'medium',
    description: 'Entering the mine blocks the game for 300 ms.',
    task: 'blade',
    repro: 'move forest; move ridge; move mine',
  },
  'crypt-unlocks-early': {
    kind: 'prerequisite',
    difficulty: 'medium',
    description:
      'The locked crypt quest is offered, and can be taken, once the moonleaf errand is started, not completed.',
    task: 'herbs',
    repro: 'talk healer; choose accept; talk healer',
  },
  'ingot-nan': {
    kind: 'value',
    difficulty: 'medium',
    description: 'Selling an ingot turns the purse into NaN.',
    task: 'blade',
    repro: 'move forge; buy ore x2; craft ingot; sell ingot',
  },
  overheal: {
    kind: 'rule',
    difficulty: 'easy',
    description: 'A potion heals past maximum health.',
    task: 'wolves',
    repro: 'move forest; attack wolf; use potion',
  },
  'failed-craft-eats': {
    kind: 'refusal',
    difficulty: 'medium',
    description: 'A craft that is refused for missing parts still uses up the parts in the bag.',
    task: 'elixirs',
    repro: 'move forest; gather moonleaf; craft elixir',
  },
  'reward-twice': {
    kind: 'double-reward',
    difficulty: 'medium',
    description: 'Turning in the completed bandit bounty again pays again. No client offers that command.',
    task: 'cull',
    repro: 'talk captain; move camp; attack bandit x6; turnIn cull x2',
  },
  'bread-resale': {
    kind: 'free-loop',
    difficulty: 'medium',
    description: 'Bread sells for twice its price.',
    task: 'leather',
    repro: 'buy bread; sell bread',
  },
  'bank-short': {
    kind: 'undo',
    difficulty: 'hard',
    description: 'A withdrawal that empties the account pays one gold too little.',
    task: 'leather',
    repro: 'deposit 20; withdraw 20',
  },
  'herbs-underpaid': {
    kind: 'text',
    difficulty: 'medium',
    description: 'The moonleaf errand says that it pays 30 gold, and pays 20.',
    task: 'herbs',
    repro: 'talk healer; choose accept; move forest; gather moonleaf x4; move town; turnIn herbs',
  },
  'relog-forgets-kills': {
    kind: 'undo',
    difficulty: 'hard',
    description: 'Logging out and in again resets the kills of the bandit bounty.',
    task: 'cull',
    repro: 'talk captain; move camp; attack bandit; relog',
  },
  'inn-overcharge': {
    kind: 'design',
    difficulty: 'hard',
    description: 'The inn takes 8 gold, and says so. The design document says 5.',
    task: 'wolves',
    repro: 'move forest; attack wolf; move town; rest',
  },
  'spare-xp-lost': {
    kind: 'design',
    difficulty: 'easy',
    description: 'A new level sets XP to 0. The design document says that spare XP carries over.',
    task: 'cull',
    repro: 'talk captain; move camp; attack bandit x6; turnIn cull',
  },
  'flare-fires-anywhere': {
    kind: 'prerequisite',
    difficulty: 'easy',
    description: 'The flare counts wherever it is fired, so the climb to the ridge can be skipped.',
    task: 'signal',
    repro: 'move harbour; talk ferryman; choose accept; use flare',
  },
  'den-spends-key': {
    kind: 'stuck',
    difficulty: 'easy',
    description: 'Entering the den uses up its key like a ferry ticket, so whoever leaves early can never return.',
    task: 'chief',
    repro:
      'talk captain; move camp; attack bandit x6; turnIn cull; move town; ' +
      'talk captain; choose accept; move camp; move den',
  },
  'refused-bread-eaten': {
    kind: 'refusal',
    difficulty: 'medium',
    description: 'Bread that is refused at full health still leaves the bag.',
    task: 'cull',
    repro: 'buy bread; use bread',
  },
  'armour-stays-on': {
    kind: 'free-loop',
    difficulty: 'medium',
    description: 'Taking armour off puts a copy in the bag and leaves it worn.',
    task: 'leather',
    repro: 'unequip tunic',
  },
  'ferry-home-hang': {
    kind: 'hang',
    difficulty: 'medium',
    description: 'Leaving Gull Rock without a ticket hangs the game. The way back should be free.',
    task: 'beacon',
    repro: 'move harbour; buy ticket; move island; move harbour',
  },
  'brazier-counts-again': {
    kind: 'count',
    difficulty: 'medium',
    description: 'A brazier that is already lit counts again, so one can stand for all three.',
    task: 'crypt',
    repro:
      'talk healer; choose accept; move forest; gather moonleaf x4; move town; turnIn herbs; talk healer; ' +
      'choose accept; buy lantern; move forest; move marsh; move crypt; interact west-brazier x2',
  },
  'unarmed-crash': {
    kind: 'crash',
    difficulty: 'hard',
    description: 'Attacking with an empty weapon slot looks up a weapon that is not there, and throws.',
    task: 'cull',
    repro: 'unequip dagger; move camp; attack bandit',
  },
  'gather-overstacks': {
    kind: 'rule',
    difficulty: 'hard',
    description: 'Gathering ignores the limit of 20 to a stack.',
    task: 'beacon',
    repro:
      'move harbour; gather herring x8; wait; gather herring x4; wait; gather herring x4; ' +
      'wait; gather herring x4; wait; gather herring',
  },
  'revive-off-map': {
    kind: 'position',
    difficulty: 'hard',
    description: 'Reviving after a death in a zone with no road to the town puts the player outside the town.',
    task: 'elixirs',
    repro: 'move forest; move marsh; wait; attack bogling; wait; attack bogling; wait; revive',
  },
};

export const bugs: PlantedBug[] = Object.entries(entries).map(([name, { repro, ...entry }]) => ({
  name,
  ...entry,
  repro: script(repro),
}));
