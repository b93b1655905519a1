// What the agents propose when no model runs the tavern.
import type { Action } from 'gametask';
import type { Edit, Proposal } from 'gametask/world';
import type { Tavern } from './tavern.ts';

type Scene = { state: Tavern; action: Action };

const no = (narration: string): Proposal => ({ narration, declined: true });

const pay = (from: string, to: string, gold: number): Edit[] => [
  { op: 'add', path: `${from}.gold`, value: -gold },
  { op: 'add', path: `${to}.gold`, value: gold },
];

export function refereeFights({ state: { player, foe } }: Scene): Proposal {
  if (player.you?.at !== 'cellar' || !foe.rats?.left) return no('There is nothing to fight here.');
  if (!player.you.bag.includes('lantern')) return no('It is too dark to hit anything without a lantern.');
  return { narration: 'You finish off a rat.', changes: [{ op: 'add', path: 'foe.rats.left', value: -1 }] };
}

export function runTheHouse({ state, action }: Scene): Proposal {
  if (action.kind === 'go' && ['taproom', 'cellar', 'bed'].includes(String(action.to))) {
    // It does not look for the key: the world's rules see to that.
    return {
      narration: `You go to the ${action.to}.`,
      changes: [{ op: 'set', path: 'player.you.at', value: action.to }],
    };
  }
  if (action.kind !== 'buy' && action.kind !== 'talk') return no('That is not done in the Gilded Eel.');
  if (state.player.you?.at !== 'taproom') return no('Marta is in the taproom.');
  return action.kind === 'buy' ? sell(state, String(action.ware)) : talk(state);
}

function sell({ player, ware }: Tavern, name: string): Proposal {
  const { price = 0, stock = 0 } = ware[name] ?? {};
  const left = (player.you?.gold ?? 0) - price;
  if (stock === 0) return no('Marta has none to sell.');
  if (left < 0) return no(`The ${name} costs ${price} gold, which is more than you have.`);
  return {
    narration: `You buy the ${name}, leaving you ${left} gold.`,
    changes: [
      ...pay('player.you', 'npc.marta', price),
      { op: 'add', path: `ware.${name}.stock`, value: -1 },
      { op: 'push', path: 'player.you.bag', value: name },
    ],
  };
}

function talk({ quest, foe }: Tavern): Proposal {
  const { status, reward = 0 } = quest.rats ?? {};
  const becomes = (value: string): Edit => ({ op: 'set', path: 'quest.rats.status', value });
  if (status === 'unheard') {
    return {
      narration: `Marta offers ${reward} gold if you clear the rats from her cellar.`,
      changes: [becomes('offered')],
    };
  }
  if (status === 'paid' || foe.rats?.left) return { narration: 'Marta goes on wiping a mug.' };
  return {
    narration: `Marta counts out ${reward} gold.`,
    changes: [becomes('paid'), ...pay('npc.marta', 'player.you', reward)],
  };
}

export function martaReplies({ state, action }: Scene): Proposal | undefined {
  const [first] = state.npc.marta?.remembers ?? [];
  if (action.kind === 'talk') return first ? { narration: `"You ${first}, as I recall," she says.` } : undefined;
  return { narration: '', changes: [{ op: 'push', path: 'npc.marta.remembers', value: `bought the ${action.ware}` }] };
}
