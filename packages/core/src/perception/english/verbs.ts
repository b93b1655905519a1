import type { Action } from '../../contract/game.ts';
import { HEADINGS } from './opposites.ts';
import { wordsIn } from './words.ts';

/** English verbs that mean much the same in a game. The first of each names the group. */
const GROUPS = [
  'go move walk travel head run venture enter visit reach trip climb sail fly drive journey goto return',
  'take get grab pick pickup collect retrieve recover fetch lift loot acquire obtain carry',
  'gather mine chop harvest forage fish dig salvage cut reap scavenge',
  'attack kill fight defeat slay hit strike shoot destroy hunt beat battle smash stab',
  'talk speak ask greet chat tell report',
  'give deliver hand bring offer',
  'put place insert store deposit stash rest sit',
  'open',
  'close shut',
  'craft make build forge brew cook assemble smelt construct combine bake',
  'repair fix mend patch restore',
  'buy purchase order hire',
  'examine look inspect read search study',
  'equip wield wear',
  'eat consume drink quaff',
  'plant sow',
  'light ignite kindle lit',
  'drop discard toss throw',
  'wait sleep pass',
];

const groups = new Map(
  GROUPS.flatMap((group) => wordsIn(group).map((word, _, [name]) => [word, name as string] as const)),
);

export function verbGroup(stem: string): string {
  return groups.get(stem) ?? stem;
}

export const isCommonVerb = (stem: string): boolean => groups.has(stem);

const among = (words: string): ((stem: string) => boolean) => {
  const stems = new Set(wordsIn(words));
  return (stem) => stems.has(stem);
};

/** Actions that usually throw something away or undo progress. */
export const isWasteful = among(
  'drop discard sell abandon quit restart reset delete destroy trash unequip remove undo cancel decline surrender forfeit resign concede jettison deposit recycle dismantle demolish disband throw close lock eat extinguish off flee retreat logout scrap',
);

export const isHealing = among(
  'heal rest sleep potion medkit bandage elixir eat drink inn recover refill recharge refuel breathe cure food ration tonic medicine aid',
);

export const isPaying = among('buy purchase order hire upgrade');

/** Actions that usually leave the player with the thing that they name. */
export const isAcquiring = (stem: string): boolean => ['take', 'gather', 'craft', 'bui'].includes(verbGroup(stem));

export const isKeyPress = among('key press');

export const EARNING_VERBS: readonly string[] = wordsIn('sell work trade loot claim');

export function isTravelling(stem: string): boolean {
  return verbGroup(stem) === 'go' || stem === 'step' || HEADINGS.includes(stem);
}

const CARRIER = /^(?:command|cmd|say|type|input|text|line|do|act|click|tap|choose|choice|press|select|option|button)$/i;

/** In `{ kind: 'command', text: 'take lamp' }` and `{ kind: 'click', name: 'Buy' }`, the kind says nothing. */
export function isCarrier(kind: string): boolean {
  return CARRIER.test(kind);
}

/** What sort of action it really is. */
export function sortOf({ kind, ...params }: Action): string {
  const [told] = Object.values(params);
  return isCarrier(kind) && typeof told === 'string' ? `${kind} ${told.match(/\p{L}+/u)?.[0] ?? ''}` : kind;
}

/** An action that lets a long time pass. */
export const ENDS_DAY = /\b(?:end|next|advance)[\s_-]*(?:the )?(?:day|week|month|season)\b/i;

/** The kinds of action that answer someone in a dialogue. */
export const REPLY = /^(?:choose|choice|reply|answer|respond|say|select|option|dialog|dialogue|accept|decline)/i;

/** Words that only ever answer a pop-up. */
export const ALWAYS_DISMISSES = /^(?:dismiss|acknowledge|ack|ok|okay)$/;

/** Words that answer a pop-up when the action has just appeared. */
export const MAY_DISMISS = /^(?:continue|close|skip|next|later|cancel|confirm|resume|popup|modal|notice)$/;
