import type { Json } from '../../contract/game.ts';
import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { isRecord } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { anyOf } from '../../perception/english/lexicon.ts';
import { changesText } from '../evidence.ts';
import { type Deed, Deeds, lastMove, mentions } from './reading/deed.ts';
import { type Entry, roleOf } from './reading/entries.ts';
import { excuse } from './reading/excuse.ts';
import { eachValue } from './reading/lookup.ts';

const sells = anyOf('sell');
const buys = anyOf('buy purchase');
const crafts = anyOf('craft');
const swallows = anyOf('eat drink quaff consume');
const uses = anyOf('use apply');
const isConsumable = anyOf('potion elixir tonic bandage medkit ration bread apple food herb salve stimpack');
const takes = anyOf('take get pick grab loot');
const putsDown = anyOf('drop');
const equips = anyOf('equip wear wield');
const takesOff = anyOf('unequip unwield doff');
const isPile = anyOf('items ground floor contents loot objects');
const ADMITS = /\b(?:free|gift|on the house|0|nothing|copy|endless|another|plenty|sip|bite)\b/i;

/** A verb that always has two sides, with one missing: a sale that keeps the goods, a potion that is never used up. */
export const oneSided: Oracle = {
  name: 'one-sided',
  watch(context) {
    const deeds = Deeds.of(context);
    const lasts = excuse(context, /reusable|unlimited|infinite|bottomless|refill|cooldown|\bfree\b/i);
    return (step, report) => {
      if (step.rejected || step.passive || step.over || step.changes.length === 0) return;
      const deed = deeds.at(step);
      const flaw = flawIn(step, deed);
      if (!flaw || ADMITS.test(step.text)) return;
      const [shape, title, expected] = flaw;
      report(
        {
          kind: 'effect',
          status: 'suspected',
          title: `"${deed.label}" ${title}`,
          cause: `${deed.verb} ${shape}`,
          expected,
          observed: changesText(deed.entries.map(({ change }) => change)),
          paths: deed.entries.map(({ change }) => change.path),
        },
        { unless: () => (shape === 'consumes' || shape === 'costs') && !sells(deed.verb) && lasts(step) },
      );
    };

    function flawIn(step: Step<unknown>, deed: Deed): [shape: string, title: string, expected: string] | undefined {
      const { verb, words, entries, gains, losses } = deed;
      const [target] = deed.targets;
      if (target === undefined) return undefined;
      const got = gains.find(({ role, thing }) => role === 'item' && mentions(words, thing));
      const paysWith = ({ amount, role, change }: Entry): boolean =>
        amount < 0 && (role === 'money' || role === 'item' || !deeds.isAmbient(change.field));
      const isAboutIt = ({ path, field, before }: Change): boolean =>
        mentions(words, path) ||
        (before !== undefined &&
          typeof before !== 'number' &&
          !context.perception.noise.covers(field) &&
          !/last|text|message|log/i.test(path));
      const elsewhere = (test: (change: Change) => boolean): boolean =>
        step.changes.some((change) => !gains.some((gain) => gain.change === change) && test(change));
      const untouched = (): boolean => !entries.some(paysWith) && !elsewhere(isAboutIt);

      if (sells(verb) && gains.some(({ role }) => role === 'money') && losses.length === 0) {
        if (!elsewhere(hasFallen) && (isHeld(step.state, target) || untouched()))
          return ['costs', 'gave something and took nothing', `one ${target} less`];
      }
      const paid = (): boolean => entries.some(paysWith) || elsewhere(({ path }) => /debt|tab|owe|credit/i.test(path));
      if (got && (buys(verb) || crafts(verb)) && !paid() && !elsewhere(hasFallen))
        return ['costs', 'gave something and took nothing', `something given up for the ${got.thing}`];
      const consumable = swallows(verb) || (uses(verb) && isConsumable(target));
      const helps = ({ role, amount, change }: Entry): boolean =>
        role === 'vital' && amount > 0 && !deeds.drift(change.field).includes(amount);
      if (consumable && entries.some(helps) && untouched() && isHeld(step.state, target))
        return ['consumes', `worked without using up the ${target}`, `one ${target} less`];
      if (got && takes(verb) && untouched() && liesHere(step, got.thing))
        return ['leaves', `gave the ${got.thing} and left it lying there too`, `one ${got.thing} in all`];
      const landed = entries.some(({ role, thing, amount }) => role === 'world' && thing === target && amount > 0);
      if (
        putsDown(verb) &&
        landed &&
        !entries.some(({ thing, amount }) => thing === target && amount < 0) &&
        isHeld(step.state, target)
      )
        return ['keeps', `put down the ${target} and kept it too`, `one ${target} in all`];
      if (
        got &&
        takesOff(verb) &&
        !elsewhere(({ path, before }) => mentions(words, `${path} ${JSON.stringify(before)}`))
      )
        return ['copies', `gave a ${got.thing} and took none off`, `one ${got.thing} in all`];
      const earlier = equips(verb) ? lastMove(step) : undefined;
      const bonus = entries.find(({ role, amount }) => role === 'stat' && amount > 0);
      if (earlier && bonus && deeds.at(earlier).label === deed.label && untouched())
        return ['stacks', `raised ${bonus.thing} a second time`, 'no change, since it was already in use'];
      return undefined;
    }

    /** Of all the world's piles, one that belongs to this place or to none. */
    function liesHere(step: Step<unknown>, thing: string): boolean {
      const place = context.perception.place(step);
      return pathsTo(step.state, thing).some((path) => {
        const [, owner = '', pile = ''] = /^(.*?)\.?([^.[\]]+)\[\](?:\.\w+)?$/.exec(path) ?? [];
        const here = /^(?:room|here|location|)$/.test(owner) || (place !== undefined && owner.endsWith(`.${place}`));
        return here && isPile(pile) && (owner !== '' || pile !== 'items');
      });
    }
  },
};

function hasFallen({ before, after }: Change): boolean {
  return after === undefined || (typeof before === 'number' && (after as number) < before - 1);
}

function pathsTo(state: unknown, thing: string): string[] {
  const paths: string[] = [];
  eachValue(state as Json, '', (value, path, key) => {
    if (value === thing || (key === thing && (isRecord(value) || (value as number) > 0))) paths.push(path);
  });
  return paths;
}

function isHeld(state: unknown, thing: string): boolean {
  return pathsTo(state, thing).some((path) => roleOf(path.replace(/\[\].*/, '[]')) === 'item');
}
