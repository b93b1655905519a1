import { verbGroup } from '../../actions/verbs.ts';
import { isNamed, names } from '../../perception/vocabulary.ts';
import type { Effect, Habit, Option, Place } from './atlas.ts';
import type { Experience } from './experience.ts';
import type { Need } from './needs.ts';
import { type Atom, concerns } from './stock.ts';

/** A need, with the atoms that would meet it. */
interface Lack extends Need {
  atoms: Atom[];
}

/** How much of each atom the steps further up are to yield. */
type Chain = Map<Atom, number>;

const MAX_DEPTH = 12;
const ADRIFT = 25;
const SMALL_GAME = 60;
const WORTH_SAVING = 0.4;
/** Repeats beyond which a better source is worth looking for, and the most to carry for at once. */
const LONG_HAUL = 12;
const LOAD = 6;
const PASSED_ON = 0.96;
const WORTH_CHASING = 0.06;
const STOCK_PHRASE = 5;
const CENTRAL = 0.6;
const SECOND_THOUGHTS = 10;
/** A vital may rise by this much on any turn, whatever is done. */
const REGENERATION = 2;

/**
 * Works backwards from the goal to something that can be done now. An action that is wanted but lacks something makes
 * whatever yields that thing wanted in turn, down a crafting chain or round a farm's cycle.
 */
export class Means<State> {
  /** The options that serve the goal and lack nothing, each with a weight up to 1. */
  readonly ready = new Map<Option, number>();
  /** Whether the goal itself calls for any of them. */
  hasAim = false;
  /** Where something that serves the goal has been refused. */
  readonly obstacles = new Set<Place>();
  /** What is being saved up. */
  readonly reserved = new Set<Atom>();
  private readonly experience: Experience<State>;
  private readonly visited = new Map<Option | string, number>();
  private readonly lacking = new Map<Option | Effect, Lack[]>();
  private readonly neededWords = new Map<string, number>();

  constructor(experience: Experience<State>) {
    this.experience = experience;
  }

  update(): void {
    const { relevance, atlas, needs, done, now } = this.experience;
    for (const collection of [this.ready, this.obstacles, this.reserved, this.visited, this.lacking, this.neededWords])
      collection.clear();
    this.experience.wanted.clear();
    relevance.need(this.neededWords, now);
    for (const [option, effect] of this.experience.payers) {
      const weight = this.patience(option);
      const gains = new Map([...effect].filter(([atom, change]) => atom.held && change > 0));
      this.pursue(option, effect, weight, gains);
      if (this.money().some((atom) => gains.has(atom))) this.stockUp(option, effect, LOAD, weight, gains, 0);
      // What one lever did, the next may do too.
      for (const kin of atlas.about(option.habit.nouns.at(-1) ?? '')) {
        if (kin.habit.verb === option.habit.verb && !done.has(kin))
          this.pursue(kin, undefined, 0.9 * Math.max(weight, 0.3), new Map());
      }
    }
    for (const [text, weight] of relevance.aims) {
      for (const need of needs.inText(text)) {
        const lack = this.lackOf({ ...need, amount: need.amount ?? 1 });
        // What was held and used up has most likely done its part.
        const served = need.amount === undefined && weight < 1 && lack?.atoms.some(({ highest }) => highest > 0);
        if (lack && !served && (lack.atoms.length > 0 || needs.listedFor(need.words).length > 0))
          this.obtain(lack, 0.9 * weight ** 2, new Map());
      }
    }
    const doneHabits = new Set([...done].flatMap(({ habit }) => (habit.carried ? [habit] : [])));
    for (const option of new Set(relevance.centralWords(CENTRAL).flatMap((word) => [...atlas.about(word)]))) {
      const { habit } = option;
      const byAlias = habit.aliases.length > 0 ? 0.9 * relevance.central(habit.verbs, habit.aliases, []) : 0;
      const weight = Math.max(relevance.central(habit.verbs, habit.nouns, habit.topics), byAlias);
      const byChance =
        habit.nouns.length === 0 && !habit.verbs.some((verb) => relevance.inGoal(verb) || relevance.inAims(verb));
      // Its words fit the goal, but all that it has done is set it back.
      const misleads = option.scoreChange < 0 && option.payoffs === 0;
      if (misleads || weight < CENTRAL * 0.8 || byChance || option.leadsTo || this.experience.squanders(habit))
        continue;
      this.pursue(
        option,
        undefined,
        0.9 * weight ** 2.5 * (done.has(option) || doneHabits.has(habit) ? this.worthRepeating(option) : 1),
        new Map(),
      );
    }
    const wary = this.experience.now - this.experience.setbackAt < 40 * this.experience.setbacks;
    const unready = this.experience.place === this.experience.setbackPlace ? false : this.prepare();
    for (const [option, weight] of wary && unready ? this.ready : []) {
      if (option.habit.damage > 0 && option.place === this.experience.setbackPlace)
        this.ready.set(option, weight * 0.05);
    }
    if (this.experience.sinceProgress > 5) this.removeObstacles();
    const {
      defeats,
      nearerAt,
      atlas: { habits },
    } = this.experience;
    const adrift = now - Math.max(nearerAt, this.experience.struckAt) > ADRIFT && habits.size < SMALL_GAME;
    this.hasAim = this.ready.size > 0;
    if (defeats > 0 || adrift) this.grow(adrift);
  }

  /** With no known way to the goal, have more of whatever is scarce: it may unlock something, or tip a fight. */
  private grow(adrift: boolean): void {
    const { atlas, stock, defeats, now } = this.experience;
    for (const [atom, sources] of atlas.sources) {
      const made = [...sources].filter((option) => !this.experience.squanders(option.habit) && !option.settings);
      if (!atom.numeric || atom.foe || !stock.lasts(atom) || made.length === 0) continue;
      const costly = made.some(({ habit }) => [...(habit.carried?.values() ?? [])].some((change) => change < 0));
      if (!costly && !adrift) continue;
      const dry = Math.min(...made.map((option) => Math.min(option.dry, now - option.triedAt < 5 ? Infinity : 10)));
      const weight =
        (costly ? 0.3 : 0.15) / (1 + (defeats > 0 && costly && !atom.held ? 0 : atom.records / 8 + dry / 20));
      this.obtain({ words: [], amount: atom.amount + 1, atoms: [atom] }, weight, new Map());
    }
  }

  /** After a fight that had to be broken off, stock up on what heals, and grow stronger. */
  private prepare(): boolean {
    const { setbacks, atlas, stock } = this.experience;
    if (setbacks === 0) return false;
    let short = false;
    const cures = [...atlas.habits.values()].filter((habit) => potency(habit) > REGENERATION && habit.nouns.length > 0);
    const strongest = Math.max(0, ...cures.map(potency));
    for (const { carried } of cures.filter((habit) => potency(habit) >= strongest / 2)) {
      for (const [atom, change] of carried ?? []) {
        const remedy = change < 0 && atom.numeric && atom !== this.experience.currency && !names('money', atom.leaf);
        const lack = remedy ? this.lackOf({ words: atom.words, amount: Math.min(8, 1 + 2 * setbacks) }) : undefined;
        if (lack) this.obtain(lack, 0.7, new Map());
        short ||= lack !== undefined;
      }
    }
    const practice = stock.holdings.filter(({ leaf, numeric }) => numeric && isNamed('practice', leaf));
    if (setbacks > 1 && this.experience.now - this.experience.setbackAt < 30)
      this.obtain({ words: [], amount: Number.POSITIVE_INFINITY, atoms: practice }, 0.15, new Map());
    return short;
  }

  /** With nothing better to do, whatever was refused for a stated reason is a small goal of its own. */
  private removeObstacles(): void {
    for (const option of this.experience.refused) {
      const { habit } = option;
      if (habit.uses > 0 || this.experience.squanders(habit)) continue;
      // Behind a locked door there is a whole place, so any hint at its key will do.
      const locked = habit.travels && option.departures === 0;
      if (!this.told(option).some((need) => locked || this.obtainable(need))) continue;
      const weight = locked ? 0.35 : habit.acquires ? 0.1 : 0.2;
      this.pursue(option, undefined, weight / (1 + option.failures / (locked ? 15 : 5)), new Map());
    }
  }

  /** What an option is known to take and the player lacks. */
  lacks(option: Option, effect?: Effect): Lack[] {
    if (!this.lacking.has(effect ?? option)) this.lacking.set(effect ?? option, this.findLacks(option, effect));
    return this.lacking.get(effect ?? option) as Lack[];
  }

  private findLacks(option: Option, effect?: Effect): Lack[] {
    const { stock, offered, step } = this.experience;
    const { habit, failures } = option;
    // A name that nothing is known to yield, as in "after 3 nights", may be no thing at all.
    const lacks = this.told(option).flatMap((need) => {
      const lack = need.amount === undefined ? undefined : this.lackOf(need, option);
      return lack && (lack.atoms.length > 0 || this.obtainable(lack)) ? [lack] : [];
    });
    // A game that lists an action allows it, but it may then do less than it did before.
    if (option.settings) return lacks;
    if (!effect && step.actions && failures === 0 && offered.includes(option)) return lacks;
    // Speaking to someone once opened a quest, and may now close it.
    const mayDiffer = !effect && option.seenAt >= option.triedAt && this.experience.nearerAt > option.triedAt;
    const usedUp = (known: Effect): Lack[] => {
      const short: Lack[] = [];
      for (const [atom, change] of known) {
        // Making or fetching a thing may move a quest on, but does not depend on the quest.
        const incidental =
          atom.foe ||
          (!atom.held && (habit.acquires ? names('objective', atom.field) : habit.damage > 0 && !atom.numeric));
        if (atom.amount < -change && !incidental && !(mayDiffer && !atom.held && !atom.numeric) && stock.lasts(atom))
          short.push({ words: atom.held ? atom.words : [], amount: -change, atoms: [atom] });
      }
      return short;
    };
    const effects = effect
      ? [effect]
      : option.effects.length > 0
        ? option.effects
        : habit.carried
          ? [habit.carried]
          : [];
    const [fewest = []] = effects.map(usedUp).sort((a, b) => a.length - b.length);
    return [
      ...lacks,
      ...fewest,
      ...(failures > 0 && habit.uses === 0 && habit.verb.toll ? usedUp(habit.verb.toll) : []),
    ];
  }

  /** Blows and toggles are for repeating. Other things are worth doing again once the goal has come nearer. */
  private worthRepeating(option: Option): number {
    const { habit, triedAt, dry, unpaid } = option;
    if (option.settings) return this.worthSwitching(option);
    if (habit.wasteful || this.lacks(option).length > 0) return 0;
    if (habit.damage > 0) return 1 / (1 + (unpaid / 12) ** 2);
    const [effect = []] = option.effects;
    const stands =
      habit.acquires &&
      [...effect].every(([atom, change]) => change < 0 || !atom.held || (!atom.numeric && atom.amount > 0));
    if (stands && habit.carried) return 0;
    const stocked = Math.max(
      0,
      ...[...(habit.carried ?? [])].map(([atom, change]) => (habit.acquires && change > 0 ? atom.amount / change : 0)),
    );
    if (habit.pays && stocked > 0) return 0.3 / (1 + stocked) ** 2;
    return Math.max(this.experience.nearerAt, this.experience.aimsChangedAt) > triedAt
      ? 0.7
      : this.hasLastingEffect(option)
        ? 0.4 / (1 + dry / 3)
        : 0;
  }

  private worthSwitching(option: Option): number {
    const uses = option.settings?.get(this.experience.atlas.panelOf(option)) ?? 0;
    return 0.9 / (1 + uses) ** 1.5 / (1 + option.dry / 50);
  }

  private hasLastingEffect({ effects }: Option): boolean {
    return effects.some((effect) => [...effect.keys()].some((atom) => this.experience.stock.lasts(atom)));
  }

  /** It used up something that nothing is known to bring back, as accepting a quest does. */
  private isSpent({ habit }: Option, lacks: Lack[], depth = 2): boolean {
    return lacks.some(({ atoms: [atom] }) => {
      if (!atom || atom.held || (atom.numeric && (habit.acquires || !concerns(atom, habit.nouns)))) return false;
      return [...this.experience.atlas.sourcesOf(atom)].every(
        (source) => source.habit.wasteful || (depth > 0 && this.isSpent(source, this.lacks(source), depth - 1)),
      );
    });
  }

  /** What the refusal of an option and the state's lists say that it takes. */
  private told(option: Option): Need[] {
    const { habit, failures, refusal } = option;
    if (failures === 0 || this.isOutdated(option)) return [];
    const { needs } = this.experience;
    const listed = habit.acquires
      ? needs.listedFor(habit.nouns).filter(({ words }) => (words.length === 0) === habit.pays)
      : [];
    return [
      ...needs
        .inText(refusal)
        .filter(
          ({ words, amount }) =>
            words.join() !== habit.nouns.join() &&
            (amount !== undefined || this.experience.sharing(option) < STOCK_PHRASE),
        ),
      ...listed,
    ];
  }

  /** A recipe stays as it is, but what a quest asked for at one stage says nothing of the next. */
  private isOutdated({ habit, triedAt }: Option): boolean {
    return !habit.acquires && !habit.travels && triedAt < this.experience.restatedAt;
  }

  private obtainable({ words }: Need): boolean {
    const name = words.join();
    return [...this.experience.atlas.about(words[0] ?? '')].some(
      ({ habit, failures }) =>
        habit.acquires &&
        habit.nouns.join() === name &&
        (failures === 0 || habit.uses > 0 || verbGroup(habit.verbs[0] ?? '') !== 'take'),
    );
  }

  /** Whether an effect only turns back into `atom` what was made of it, or bought with it, in the first place. */
  private unmakes(effect: Effect, atom: Atom): boolean {
    const gain = effect.get(atom) ?? 0;
    return [...effect].some(([input, change]) => {
      const sources = change < 0 && input.held ? [...this.experience.atlas.sourcesOf(input)] : [];
      return (
        sources.length > 0 &&
        input.amount <= 2 * -change &&
        sources.every(({ effects }) => effects.every((made) => -(made.get(atom) ?? 0) >= gain))
      );
    });
  }

  private pursue(option: Option, effect: Effect | undefined, weight: number, chain: Chain, depth = 0): void {
    if (
      weight < WORTH_CHASING ||
      depth > MAX_DEPTH ||
      weight <= (this.visited.get(option) ?? 0) ||
      option.habit.faults > 0
    )
      return;
    // Buying a thing in order to sell it for less is no way to make money.
    for (const [atom, change] of effect ?? []) if (-change >= (chain.get(atom) ?? Number.POSITIVE_INFINITY)) return;
    this.visited.set(option, weight);
    const { atlas, offered, place } = this.experience;
    const passed = weight * PASSED_ON;
    const lacks = this.lacks(option, effect);
    // What it is thought to lack may be a mistake, and one try tells.
    if (lacks.length > 0 && this.experience.sinceProgress > SECOND_THOUGHTS && option.failures < 3)
      this.ready.set(option, (0.05 * weight ** 2) / (1 + option.dry));
    if (this.isSpent(option, lacks)) return;
    for (const lack of lacks) this.obtain(lack, passed, chain, depth + 1);
    for (const [atom, change] of effect ?? []) if (change < 0 && atom.held && lacks.length > 0) this.reserved.add(atom);
    let doubt = atlas.pointsElsewhere(option) && !this.isOutdated(option) ? 0.1 : 1;
    for (const need of this.told(option)) {
      const atoms = this.atomsFor(need, option);
      for (const atom of atoms) this.reserved.add(atom);
      if ((need.amount !== undefined && atoms.length > 0) || atoms.some(({ amount }) => amount > 0)) continue;
      this.obtain({ ...need, atoms }, passed, chain, depth + 1);
      // A mention may be by the way, so it only casts doubt.
      if (this.obtainable(need)) doubt = 0.1;
    }
    for (const word of option.refusalWords) this.needWord(word, passed * 0.7);
    if (lacks.length > 0) return;
    this.ready.set(option, weight * doubt);
    if (option.failures > 0) this.obstacles.add(option.place);
    if (option.seenAt === option.place.seenAt || (option.place === place && offered.includes(option))) return;
    for (const opener of option.effects.length > 0 ? atlas.openersOf(option) : []) {
      if (this.hasLastingEffect(opener) && !this.experience.squanders(opener.habit))
        this.pursue(opener, undefined, (passed * 0.7) / (1 + option.absences + opener.dry / 10), chain, depth + 1);
    }
  }

  private obtain({ words, amount, atoms }: Lack, weight: number, chain: Chain, depth = 0): void {
    const key = `${words} ${atoms.map(({ id }) => id)}`;
    if (weight <= (this.visited.get(key) ?? 0)) return;
    this.visited.set(key, weight);
    const { atlas, needs, done, wanted, now, savedAt } = this.experience;
    for (const word of words) this.needWord(word, weight);
    let known = false;
    for (const atom of atoms) {
      this.reserved.add(atom);
      const deficit = (amount ?? 1) - atom.amount;
      if (Number.isFinite(deficit) && weight > WORTH_SAVING) wanted.add(atom);
      const sources = [...atlas.sourcesOf(atom)].flatMap((option) => {
        const yielding = option.effects.filter((effect) => (effect.get(atom) ?? 0) > 0 && !this.unmakes(effect, atom));
        const [effect] = yielding.sort((a, b) => this.lacks(option, a).length - this.lacks(option, b).length);
        // What is carried may be sold, but not what was built.
        const affordable = atom.held && [...(effect ?? [])].some(([other, change]) => change < 0 && other.held);
        return effect && (affordable || !this.experience.squanders(option.habit))
          ? [{ option, effect, gain: effect.get(atom) as number }]
          : [];
      });
      const most = Math.min(deficit, Math.max(...sources.map(({ gain }) => gain)));
      for (const { option, effect, gain } of sources) {
        const spends = [...effect].some(
          ([other, change]) => change < 0 && other.held && (option.habit.pays || this.reserved.has(other)),
        );
        const merit =
          (0.6 + 0.4 * Math.min(1, gain / most)) *
          (spends ? 0.8 : 1) *
          (this.experience.squanders(option.habit) && option.payoffs === 0 ? 0.5 : 1);
        known ||= option.failures === 0 && !this.isSpent(option, this.lacks(option, effect));
        const passed = (weight * merit) / (1 + Math.min(option.dry, now - savedAt) / 60);
        const longer = new Map(chain).set(atom, gain);
        this.pursue(option, effect, passed, longer, depth);
        this.stockUp(option, effect, Math.ceil(deficit / gain), passed, longer, depth);
      }
      const slow = Number.isFinite(deficit) && sources.length > 0 && deficit / most > LONG_HAUL;
      if (slow && this.money().includes(atom)) this.invest(atom, deficit, weight);
      for (const option of known && !slow ? [] : this.guessesFor(atom))
        this.pursue(option, undefined, weight * 0.2, chain, depth);
    }
    for (const option of words[0] === undefined ? [] : atlas.about(words.at(-1) as string)) {
      const { habit } = option;
      const named = words.every((word) => habit.nouns.includes(word))
        ? words.length / habit.nouns.length
        : words.every((word) => habit.topics.includes(word))
          ? 0.7
          : 0;
      const plausible = amount === undefined || atoms.length === 0 ? !this.experience.squanders(habit) : habit.acquires;
      if (!plausible || option.leadsTo || (option.effects.length > 0 && amount !== undefined && atoms.length > 0))
        continue;
      const merit =
        (habit.acquires || atoms.length === 0 ? 0.95 : 0.5) *
        (habit.pays ? 0.85 : 1) *
        (0.4 + 0.6 * named) *
        Math.sign(named);
      this.pursue(
        option,
        undefined,
        weight *
          merit *
          (option.settings ? this.worthSwitching(option) : done.has(option) ? 1 / (2 + option.dry / 6) : 1),
        chain,
        depth,
      );
    }
    for (const need of known ? [] : needs.listedFor(words)) {
      const lack = this.lackOf(need);
      if (lack) this.obtain(lack, weight * (need.words.length === 0 ? 0.6 : 0.9), chain, depth + 1);
    }
  }

  /** What must be done many times over, somewhere else, is worth fetching a load for. */
  private stockUp(option: Option, effect: Effect, times: number, weight: number, chain: Chain, depth: number): void {
    if (times < 2 || option.place === this.experience.place || !this.ready.has(option)) return;
    for (const [atom, change] of effect) {
      const amount = -change * Math.min(times, LOAD);
      if (atom.held && atom.numeric && atom.amount < amount && !this.money().includes(atom))
        this.obtain({ words: [], amount, atoms: [atom] }, weight * PASSED_ON, chain, depth + 1);
    }
  }

  /** When saving up is slow, something cheap that raises an income comes first. */
  private invest(money: Atom, deficit: number, weight: number): void {
    const { offered, needs } = this.experience;
    const raisesIncome = ({ effects }: Option): boolean =>
      effects.some((effect) =>
        [...effect].some(([{ numeric, leaf }, change]) => numeric && change > 0 && names('rate', leaf)),
      );
    const proven = offered.filter((option) => option.habit.pays && raisesIncome(option));
    if (proven.length === 0) return;
    const boughtAt = Math.max(...proven.map(({ triedAt }) => triedAt));
    for (const option of offered) {
      const { habit, effects, failures, triedAt } = option;
      // An income may need time to pass.
      if (!habit.pays && habit.nouns.length === 0 && !habit.travels && !habit.wasteful && triedAt < boughtAt)
        this.ready.set(option, weight * 1.3);
      if (!habit.pays || (effects.length > 0 && !raisesIncome(option))) continue;
      const listed = needs.listedFor(habit.nouns).find(({ words }) => words.length === 0)?.amount;
      const price = listed ?? -(effects[0]?.get(money) ?? -Infinity) * (1 + failures);
      if (price <= Math.min(money.amount, deficit / 4)) this.ready.set(option, weight * 1.2);
    }
  }

  /** Untried options that may well yield an atom: money comes of selling, and a verb does what it did before. */
  private guessesFor(atom: Atom): Option[] {
    const { atlas } = this.experience;
    const verbs = [...atlas.sourcesOf(atom)].flatMap(({ habit }) =>
      !atom.numeric || habit.nouns.join() === atom.words.join() ? [] : habit.verbs,
    );
    if (this.money().includes(atom)) verbs.push('sell', 'work', 'trade', 'loot', 'claim');
    return verbs
      .flatMap((verb) => [...atlas.about(verb)])
      .filter(({ tries, habit }) => tries === 0 && habit.verbs.some((verb) => verbs.includes(verb)));
  }

  private lackOf(need: Need, option?: Option): Lack | undefined {
    const atoms = this.atomsFor(need, option);
    return atoms.some(({ amount }) => amount >= (need.amount ?? 1)) || (atoms.length === 0 && need.words.length === 0)
      ? undefined
      : { ...need, atoms };
  }

  private atomsFor({ words }: Need, option?: Option): Atom[] {
    if (words.length === 0) return this.money(option);
    const name = words.join();
    return this.experience.stock.holdings.filter((atom) => atom.words.join() === name);
  }

  /** What buying has been seen to use up, or else what is named as money. */
  private money(option?: Option): Atom[] {
    const { stock, currency } = this.experience;
    if (currency && (option?.habit.pays ?? true)) return [currency];
    return stock.holdings.filter(({ leaf, numeric }) => numeric && names('money', leaf)).slice(0, 1);
  }

  /** Falls once an option has gone unpaid for longer than it usually takes to pay. */
  private patience({ unpaid, payoffs, tries, failures }: Option): number {
    return (failures > 0 ? 0.7 : 1) / (1 + ((unpaid * payoffs) / Math.max(1, tries - unpaid) / 2) ** 3);
  }

  private needWord(word: string, weight: number): void {
    this.neededWords.set(verbGroup(word), Math.max(weight, this.neededWords.get(verbGroup(word)) ?? 0));
  }
}

/** The most that it has ever restored of a vital. */
function potency({ vitals, damage }: Habit): number {
  return damage > 0 ? 0 : Math.max(0, ...[...vitals.values()].map(({ sum, best }) => (sum > 0 ? best : 0)));
}
