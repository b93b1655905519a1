import { memoize } from '../../lib/memoize.ts';
import { HEALTH, NAMES, QUESTS } from './names.ts';
import { stemOf, tokensIn } from './words.ts';

export const stemsOf: (name: string) => string[] = memoize((name) => tokensIn(name).map(stemOf));

/** Tests whether a name or a phrase holds one of the words, in any inflection. `turn-in` matches `turnIn`. */
export function anyOf(words: string): (name: string) => boolean {
  const wanted = words.split(/\s+/).map((word) => ` ${stemsOf(word).join(' ')} `);
  return memoize((name) => {
    const padded = ` ${stemsOf(name).join(' ')} `;
    return wanted.some((word) => padded.includes(word));
  });
}

export const isMoney = anyOf(NAMES.money);
export const isPoints = anyOf('xp exp experience score point reputation fame renown karma favor');
export const isHealth = anyOf(`${HEALTH} hit-points`);
export const isVital = anyOf(`${NAMES.vital} ${NAMES.hazard} energy stamina fuel mana mp shield battery charge ap`);
export const isStat =
  anyOf(`attack atk defence defense def armor armour strength str agility dexterity speed power damage
  luck max maximum capacity weight load`);
export const isTally =
  anyOf(`turn tick day hour minute time week year round move step kill slain defeated death win loss
  attempt try total lifetime level lvl rank stage wave cycle streak combo cooldown timer visit used spent earned index id
  version undo hint phase t`);
export const isQuantity = anyOf(NAMES.quantity);
export const isPrice = anyOf('price cost ask fee fare toll');
export const isErrand = anyOf(QUESTS);

/** The words for a thing that has been achieved. */
export const isAchieved =
  anyOf(`complete done finished fulfilled solved won victory success succeeded achieved accomplished
  ready claimed rewarded paid turned-in handed-in delivered`);
const isNegated = anyOf('not un in-progress incomplete pending to');

export function saysAchieved(value: unknown): boolean {
  return (
    typeof value === 'string' && value.length < 24 && isAchieved(value) && (!isNegated(value) || /ready/i.test(value))
  );
}

const OPPOSITES =
  `equip/unequip wear/remove wear/doff don/doff wield/unwield wield/sheathe deposit/withdraw store/retrieve
  stash/unstash open/close open/shut lock/unlock take/drop get/drop pick/drop pickup/drop grab/drop load/unload attach/detach
  install/uninstall mount/dismount enable/disable activate/deactivate light/extinguish assign/unassign hire/dismiss
  buy/sell purchase/sell accept/abandon`
    .split(/\s+/)
    .map((pair) => pair.split('/').map(anyOf) as [(name: string) => boolean, (name: string) => boolean]);

/** Whether one kind of action takes back the other, in either order. */
export function areOpposites(one: string, other: string): boolean {
  if (one === other) return false;
  const [a, b] = [one.toLowerCase(), other.toLowerCase()];
  if (a === `un${b}` || b === `un${a}`) return true;
  return OPPOSITES.some(([does, undoes]) => (does(one) && undoes(other)) || (does(other) && undoes(one)));
}
