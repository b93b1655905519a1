import { names } from '../../perception/english/names.ts';
import { verbGroup } from '../../perception/english/verbs.ts';
import type { Effect, Option } from './knowledge.ts';
import type { Need } from './needs.ts';
import { concerns, type Resource } from './resources.ts';
import type { WorldModel } from './world-model.ts';

/** A need, with the atoms that would meet it. */
export interface Lack extends Need {
  atoms: Resource[];
}

const STOCK_PHRASE = 5;

/** What an option takes that the player does not have, going by its refusal, the state's lists and what it used up before. */
export class Shortages<State> {
  private readonly experience: WorldModel<State>;
  private readonly lacking = new Map<Option | Effect, Lack[]>();

  constructor(experience: WorldModel<State>) {
    this.experience = experience;
  }

  /** Answers hold for one step. */
  forget(): void {
    this.lacking.clear();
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

  /** It used up something that nothing is known to bring back, as accepting a quest does. */
  isSpent({ habit }: Option, lacks: Lack[], depth = 2): boolean {
    return lacks.some(({ atoms: [atom] }) => {
      if (!atom || atom.held || (atom.numeric && (habit.acquires || !concerns(atom, habit.nouns)))) return false;
      return [...this.experience.atlas.sourcesOf(atom)].every(
        (source) => source.habit.wasteful || (depth > 0 && this.isSpent(source, this.lacks(source), depth - 1)),
      );
    });
  }

  /** What the refusal of an option and the state's lists say that it takes. */
  told(option: Option): Need[] {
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
            (amount !== undefined || this.experience.refusals.sharing(option) < STOCK_PHRASE),
        ),
      ...listed,
    ];
  }

  /** A recipe stays as it is, but what a quest asked for at one stage says nothing of the next. */
  isOutdated({ habit, triedAt }: Option): boolean {
    return !habit.acquires && !habit.travels && triedAt < this.experience.restatedAt;
  }

  obtainable({ words }: Need): boolean {
    const name = words.join();
    return [...this.experience.atlas.about(words[0] ?? '')].some(
      ({ habit, failures }) =>
        habit.acquires &&
        habit.nouns.join() === name &&
        (failures === 0 || habit.uses > 0 || verbGroup(habit.verbs[0] ?? '') !== 'take'),
    );
  }

  /** Whether an effect only turns back into `atom` what was made of it, or bought with it, in the first place. */
  unmakes(effect: Effect, atom: Resource): boolean {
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

  lackOf(need: Need, option?: Option): Lack | undefined {
    const atoms = this.atomsFor(need, option);
    return atoms.some(({ amount }) => amount >= (need.amount ?? 1)) || (atoms.length === 0 && need.words.length === 0)
      ? undefined
      : { ...need, atoms };
  }

  atomsFor({ words }: Need, option?: Option): Resource[] {
    if (words.length === 0) return this.money(option);
    const name = words.join();
    return this.experience.stock.holdings.filter((atom) => atom.words.join() === name);
  }

  /** What buying has been seen to use up, or else what is named as money. */
  money(option?: Option): Resource[] {
    const { stock, currency } = this.experience;
    if (currency && (option?.habit.pays ?? true)) return [currency];
    return stock.holdings.filter(({ leaf, numeric }) => numeric && names('money', leaf)).slice(0, 1);
  }
}
