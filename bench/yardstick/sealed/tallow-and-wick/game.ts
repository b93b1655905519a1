import type { Action, Json, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import { BADGES, type Badge, MAKERS, PERKS, UPGRADES } from './content.ts';

export type Shop = {
  seconds: number;
  candles: number;
  madeThisRun: number;
  madeEver: number;
  perSecond: number;
  dips: number;
  owned: number[];
  prices: number[];
  upgrades: boolean[];
  perks: boolean[];
  badges: Badge[];
  mothVisible: boolean;
  mothsCaught: number;
  frenzyLeft: number;
  sparks: number;
  sparksEver: number;
  sparksPending: number;
  rekindles: number;
};

type Reply = { text: string; refused?: boolean };

const LONG_LADLE = 0;
const OLD_FRIENDS = 0;
const GUILD_DISCOUNT = 1;
const MOTH_LAMP = 2;
const PRICE_GROWTH = 1.25;
const SPARK_BASE = 20000;
const FRENZY_SECONDS = 30;
const WAITS = [10, 60];
const BATCHES = [1, 5];

const EARNED: Record<Badge, (shop: Shop) => boolean> = {
  'Waxy Fingers': (shop) => shop.dips >= 10,
  'Full House': (shop) => shop.owned.reduce((sum, count) => sum + count, 0) >= 15,
  'Thousand Lights': (shop) => shop.madeEver >= 1000,
  'Moth Catcher': (shop) => shop.mothsCaught >= 3,
  Phoenix: (shop) => shop.rekindles >= 1,
};

const refuse = (text: string): Reply => ({ text, refused: true });

function openShop(): Shop {
  return {
    seconds: 0,
    candles: 0,
    madeThisRun: 0,
    madeEver: 0,
    perSecond: 0,
    dips: 0,
    owned: MAKERS.map(() => 0),
    prices: MAKERS.map((maker) => maker.price),
    upgrades: UPGRADES.map(() => false),
    perks: PERKS.map(() => false),
    badges: [],
    mothVisible: false,
    mothsCaught: 0,
    frenzyLeft: 0,
    sparks: 0,
    sparksEver: 0,
    sparksPending: 0,
    rekindles: 0,
  };
}

export function createTallowAndWick(bugs: ReadonlySet<string> = new Set()): Engine<Shop> {
  let shop = openShop();
  let dice = seededDice(0);

  const ownedAt = (slot: number) => shop.owned[slot] ?? 0;
  const nameAt = (slot: number) => MAKERS[slot]?.name;

  function priceOf(slot: number, alreadyOwned: number, discounted = shop.perks[GUILD_DISCOUNT]): number {
    const list = Math.ceil((MAKERS[slot]?.price ?? 0) * PRICE_GROWTH ** alreadyOwned);
    return discounted ? Math.ceil((list * 3) / 4) : list;
  }

  function baseRate(): number {
    let rate = 0;
    for (const [slot, maker] of MAKERS.entries()) {
      const doubled = UPGRADES.some((upgrade, index) => upgrade.maker === slot && shop.upgrades[index]);
      rate += ownedAt(slot) * maker.rate * (doubled ? 2 : 1);
    }
    const sparks = bugs.has('spent-sparks-lose-bonus') ? shop.sparks : shop.sparksEver;
    return Math.floor((rate * (100 + 10 * shop.badges.length + 50 * sparks)) / 100);
  }

  function earn(amount: number): void {
    shop.candles += amount;
    shop.madeThisRun += amount;
    shop.madeEver += amount;
  }

  function dip(): Reply {
    const made = shop.upgrades[LONG_LADLE] ? 10 : 2;
    earn(made);
    shop.dips++;
    return { text: `You dip ${made} candles.` };
  }

  function wait(seconds: number): Reply {
    const overrun = bugs.has('frenzy-covers-whole-wait') && shop.frenzyLeft > 0;
    const frenzied = overrun ? seconds : Math.min(seconds, shop.frenzyLeft);
    const made = baseRate() * (seconds + 2 * frenzied);
    earn(made);
    shop.seconds += seconds;
    shop.frenzyLeft = Math.max(0, shop.frenzyLeft - seconds);
    const chance = shop.perks[MOTH_LAMP] ? seconds / 75 : seconds / 150;
    shop.mothVisible = dice.next() < chance;
    const moth = shop.mothVisible ? ' A golden moth circles the lamp.' : '';
    return { text: `${seconds} seconds pass and the shop makes ${made} candles.${moth}` };
  }

  function catchMoth(): Reply {
    shop.mothVisible = false;
    shop.mothsCaught++;
    shop.frenzyLeft = FRENZY_SECONDS;
    return { text: `Frenzy! Production is tripled for ${FRENZY_SECONDS} seconds.` };
  }

  function buy(slot: number, count: number): Reply {
    let total = 0;
    for (let bought = 0; bought < count; bought++) {
      total += priceOf(slot, ownedAt(slot) + (bugs.has('batch-at-first-price') ? 0 : bought));
    }
    if (total > shop.candles) return refuse(`You need ${total} candles for ${count} x ${nameAt(slot)}.`);
    shop.candles -= total;
    shop.owned[slot] = ownedAt(slot) + count;
    return { text: `You buy ${count} x ${nameAt(slot)} for ${total} candles.` };
  }

  function sell(slot: number): Reply {
    shop.owned[slot] = ownedAt(slot) - 1;
    const discounted = shop.perks[GUILD_DISCOUNT] && !bugs.has('refund-ignores-discount');
    const refund = Math.floor(priceOf(slot, ownedAt(slot), discounted) / 2);
    if (bugs.has('refund-counts-as-made')) earn(refund);
    else shop.candles += refund;
    return { text: `You part with 1 x ${nameAt(slot)} for ${refund} candles.` };
  }

  function buyUpgrade(index: number): Reply {
    const upgrade = UPGRADES[index];
    if (!upgrade) return refuse('There is no such upgrade.');
    if (upgrade.price > shop.candles) return refuse(`You need ${upgrade.price} candles for ${upgrade.name}.`);
    shop.candles -= upgrade.price;
    shop.upgrades[index] = true;
    return { text: `You buy ${upgrade.name} for ${upgrade.price} candles.` };
  }

  function buyPerk(index: number): Reply {
    const perk = PERKS[index];
    if (!perk) return refuse('There is no such perk.');
    if (perk.price > shop.sparks) return refuse(`Not enough sparks: ${perk.name} costs ${perk.price}.`);
    shop.sparks -= perk.price;
    shop.perks[index] = true;
    return { text: `${perk.name} is yours for good.` };
  }

  function rekindle(): Reply {
    const gained = shop.sparksPending;
    if (gained === 0) return refuse(`Make ${SPARK_BASE} candles in this run before you rekindle.`);
    shop.sparks += gained;
    shop.sparksEver += gained;
    shop.rekindles++;
    shop.candles = 0;
    shop.madeThisRun = 0;
    shop.owned = MAKERS.map(() => 0);
    shop.upgrades = UPGRADES.map(() => false);
    shop.mothVisible = false;
    if (!bugs.has('frenzy-survives-rekindle')) shop.frenzyLeft = 0;
    if (shop.perks[OLD_FRIENDS]) shop.owned[0] = 5;
    return { text: `The old shop burns bright and a new one opens. Sparks gained: ${gained}.` };
  }

  function awardBadges(): string[] {
    const fresh = BADGES.filter((badge) => !shop.badges.includes(badge) && EARNED[badge](shop));
    shop.badges.push(...fresh);
    return fresh.map((badge) => `Achievement: ${badge}!`);
  }

  function refreshSigns(): void {
    shop.perSecond = baseRate() * (shop.frenzyLeft > 0 ? 3 : 1);
    shop.prices = MAKERS.map((_, slot) => priceOf(slot, ownedAt(slot)));
    shop.sparksPending = Math.floor(Math.sqrt(shop.madeThisRun / SPARK_BASE));
  }

  function buttons(): Action[] {
    const list: Action[] = [{ kind: 'dip' }, ...WAITS.map((seconds) => ({ kind: 'wait', seconds }))];
    if (shop.mothVisible) list.push({ kind: 'catch' });
    for (const slot of MAKERS.keys()) {
      for (const count of BATCHES) list.push({ kind: 'buy', slot, count });
      if (ownedAt(slot) > 0) list.push({ kind: 'sell', slot });
    }
    for (const [index, { maker }] of UPGRADES.entries()) {
      if (!shop.upgrades[index] && (maker === null || ownedAt(maker) >= 5)) list.push({ kind: 'upgrade', index });
    }
    for (const index of PERKS.keys()) {
      if (shop.rekindles > 0 && !shop.perks[index]) list.push({ kind: 'perk', index });
    }
    list.push({ kind: 'rekindle' });
    return list;
  }

  function press(action: Action): Reply {
    const shown = buttons().some((button) => Object.keys(button).every((key) => button[key] === action[key]));
    if (!shown) return refuse('There is no such button.');
    switch (action.kind) {
      case 'dip':
        return dip();
      case 'wait':
        return wait(Number(action.seconds));
      case 'catch':
        return catchMoth();
      case 'buy':
        return buy(Number(action.slot), Number(action.count));
      case 'sell':
        return sell(Number(action.slot));
      case 'upgrade':
        return buyUpgrade(Number(action.index));
      case 'perk':
        return buyPerk(Number(action.index));
      default:
        return rekindle();
    }
  }

  function show(text: string, rejected = false): Observation<Shop> {
    return { state: shop, actions: buttons(), text, rejected };
  }

  return {
    reset({ seed }) {
      shop = openShop();
      dice = seededDice(seed);
      return show('A pot of tallow, a ball of wick, and a dark town. Start dipping.');
    },
    act(action) {
      const reply = press(action);
      if (reply.refused) return show(reply.text, true);
      const announcements = awardBadges();
      refreshSigns();
      return show([reply.text, ...announcements].join(' '));
    },
    save: () => ({ shop: structuredClone(shop), dice: dice.state }),
    load(saved: Json) {
      const file = structuredClone(saved) as { shop: Shop; dice: number };
      shop = file.shop;
      dice.state = file.dice;
      return show('Welcome back to the shop.');
    },
  };
}
