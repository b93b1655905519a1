import { isAcquiring, isHealing, isWasteful } from '../../../perception/english/verbs.ts';
import { holdIn, shortfall } from '../../search/conditions.ts';
import type { Label } from '../../search/labels.ts';
import type { Sample } from '../../search/sample.ts';
import { type Variable, valueIn } from '../../search/variables.ts';
import { isTravel, type Option, type Place } from '../../search/world-model.ts';
import { type Appraisal, RELEVANT } from '../appraisal.ts';
import { type Guess, guessNeeds, lacksUnknown } from '../clues.ts';
import { cureFor } from './fights.ts';
import type { Target } from './target.ts';

/** What a refused option may be waiting for. */
interface Diagnosis {
  needs: Guess[];
  /** The variables that share a word with it or with its refusal. */
  related: Variable[];
  /** It seems to need something that play has never had. */
  lacks: boolean;
  /** When this was worked out, and when the option was last tried and the world last changed before that. */
  madeAt: number;
  triedAt: number;
  changedAt: number;
}

type Merit = Pick<Target, 'value' | 'reason' | 'isTest'>;

/** A place with no more options than this is taken for a dialogue or a menu. */
const FEW_OPTIONS = 6;
const WAY_ON = 'it may be a way on';

/** Puts a value on taking each option, for the first time or again. */
export class OptionTargets<State> {
  /** The verbs that have brought a store that is lacking. */
  providers = new Set<string>();

  private readonly appraisal: Appraisal<State>;
  private readonly diagnoses = new WeakMap<Option, Diagnosis>();
  private isLow = false;
  /** The stores that are as high as they have ever been. */
  private peaks: Variable[] = [];

  constructor(appraisal: Appraisal<State>) {
    this.appraisal = appraisal;
  }

  refresh(isLow: boolean): void {
    const { observer } = this.appraisal;
    this.isLow = isLow;
    this.peaks = observer.lasting
      .filter(
        ({ kind, now, highest, path }) => now >= highest && (kind === 'number' || (now > 1 && path.endsWith(']'))),
      )
      .filter((variable) => !observer.isRestless(variable));
  }

  /** On a grid, walls and known steps are not, nor what can as well be done on the spot. */
  isWorthListing({ stats, place, exits, isWall }: Option): boolean {
    const { observer } = this.appraisal;
    if (!place.square) return true;
    if (observer.geometry.strides.has(stats.label)) return !isWall && exits.size === 0;
    if (place === observer.place || stats.options.length < 4) return true;
    return stats.successes === 0 && this.hasThing(place);
  }

  toTry(option: Option): Target | undefined {
    const { experience } = this.appraisal;
    const { stats, tries, place, lastTry } = option;
    const { label } = stats;
    const placeWeight = place.square || tries > 0 ? 0 : this.appraisal.placeWeight(place);
    // The few answers of a dialogue matter as much as whoever is spoken to.
    const inherited =
      place.options.size <= FEW_OPTIONS ? RELEVANT * (0.8 * placeWeight) ** 3 * experience.rate(label, 1, 1) : 0;
    const patience = tries > 0 || (stats.tries > 0 && stats.moves === 0) ? experience.patienceWith(label) : 1;
    const interest = (this.appraisal.interest(label) + inherited) * patience;
    const merit =
      this.asCure(option, interest) ??
      (tries === 0
        ? this.asFirstTry(option, interest, placeWeight)
        : lastTry && this.asRetry(option, interest, lastTry));
    return merit && { key: option, option, value: merit.value, reason: merit.reason, isTest: merit.isTest };
  }

  /** To get what an option seems to have been refused for, and then try it again. */
  toUnlock(option: Option): Target | undefined {
    const { observer, experience } = this.appraisal;
    const { stats, failures, triedAt, successes, lastTry } = option;
    if (failures === 0 || stats.triedAt !== triedAt || !lastTry) return undefined;
    if (successes > 0 && observer.model.needsOf(option).length > 0) return undefined;
    const { needs: named, lacks } = this.diagnose(option);
    const needs = named.length > 0 || lacks ? named : this.guessPrice(option);
    if (needs.length === 0) return undefined;
    const isLikely = needs.some((need) => need.weight >= 3 && !holdIn([need], lastTry.values));
    const promise = experience.promiseOf(stats.label);
    const hunch = named.length > 0 ? Math.max(0.3, promise) : promise * Math.min(1, 4 * promise);
    const evidence = isLikely ? 1.2 : 0.6 * hunch;
    const value =
      (lacks ? 0.15 : 1) * evidence * this.appraisal.interest(stats.label) * experience.patienceWith(stats.label);
    return { key: option, value, reason: 'what it was refused for can be had', option, needs };
  }

  /** On a grid, what served the goal when done to one thing may do so when done to another that is at hand. */
  ofAnalogies(): Target[] {
    const { observer, wants, worth } = this.appraisal;
    const { model, place, sample, geometry } = observer;
    if (!wants || !place.square) return [];
    const unmet = [...wants.bounds.values()].filter(
      (bound) => shortfall(bound) > 0 && bound.variable !== worth.currency,
    );
    const verbs = new Set(
      unmet.flatMap(({ variable, sign }) => model.sources(variable, sign)).map(({ stats }) => stats.label.verb),
    );
    return [...sample.offers.keys()]
      .filter((label) => verbs.has(label.verb) && !geometry.strides.has(label))
      .flatMap((label) => place.options.get(label) ?? [])
      .filter(({ failures, stats }) => failures === 0 && stats.moves === 0)
      .map((option) => ({
        key: option,
        option,
        value: 4 / (1 + option.tries / 6) ** 2,
        reason: 'the like of it has served the goal',
      }));
  }

  /** When a vital is low and no cure is known, the first hope is what sounds like one, or takes no object. */
  private asCure({ stats, tries, triedAt }: Option, interest: number): Merit | undefined {
    const { observer, danger } = this.appraisal;
    const isFresh = tries === 0 || triedAt < observer.model.now - 30;
    if (!this.isLow || !isFresh || stats.successes > 0 || stats.tries >= 3) return undefined;
    const reason = 'a vital is low';
    if (soundsLikeCure(stats.label)) return { value: (danger.isLosing ? 60 : 5) / (1 + tries) ** 2, reason };
    if (stats.tries === 0)
      return stats.label.nouns.length === 0 ? { value: 10 * Math.min(1, interest), reason } : undefined;
    // A cure is refused to those who are well.
    const wasWell = stats.options.every(({ lastTry }) => !lastTry || danger.health(lastTry.values) > 0.9);
    const hasCure = [...danger.vitals.values()].some((vital) => cureFor(this.appraisal, vital));
    return wasWell && !hasCure ? { value: 3 * Math.min(1, interest), reason } : undefined;
  }

  private asFirstTry(option: Option, interest: number, placeWeight: number): Merit | undefined {
    const { observer, experience } = this.appraisal;
    const { stats, place, revealed } = option;
    const { label } = stats;
    const promise = experience.promiseOf(label);
    const isForeseen = (): boolean => [...observer.model.exitsOf(option)].length > 0;
    if (observer.geometry.strides.has(label) && place.square)
      return isForeseen() ? undefined : { value: 0.08, reason: 'not tried from here' };
    if (stats.tries === 0 && this.providers.has(label.verb) && !label.nouns.some(isHealing)) {
      return { value: Math.max(2, promise * interest), reason: 'others of its verb bring what is lacking' };
    }
    // Most directions lead nowhere from most places, and yet each must be tried.
    if (!place.square && stats.moves === 0 && experience.isForTravel(label))
      return { value: Math.max(0.35, stats.tries === 0 ? promise * interest : 0), reason: WAY_ON };
    if (stats.tries === 0)
      return {
        value: Math.max(promise, placeWeight > 0.5 ? 0.35 * placeWeight : 0.03) * interest * (revealed ? 1.5 : 1),
        reason: 'not tried yet',
      };
    if (isForeseen()) return { value: 0.01, reason: 'not tried from here' };
    if (!place.square && isTravel(stats) && place.options.size > FEW_OPTIONS)
      return { value: Math.max(0.4, this.promiseAtPlace(option)) * interest, reason: WAY_ON };
    // What has been refused elsewhere may be meant for a place that the goal speaks of.
    const mayBeMeant = stats.successes === 0 && placeWeight > 0.5;
    const meant = mayBeMeant
      ? (placeWeight * Math.max(0.35, Math.min(0.5, promise * 1.5))) / Math.sqrt(stats.tries)
      : 0;
    const isRoutine = stats.successes > 0 && !isTravel(stats) && place.options.size > FEW_OPTIONS;
    const value = Math.max(this.promiseAtPlace(option), meant) * (isRoutine ? Math.min(1, interest) : interest);
    return { value, reason: 'not tried here' };
  }

  /** How likely a label that is known from elsewhere is to show something at this place. */
  private promiseAtPlace({ stats, place }: Option): number {
    const { experience } = this.appraisal;
    const { label } = stats;
    if (place.square && this.hasThing(place)) return 0.5;
    if (isTravel(stats))
      return Math.max(0.25, 1.5 * experience.rate(label, experience.rateElsewhere(label.verb, 0.7), 2));
    const prior =
      stats.successes > 0
        ? Math.min(0.2, experience.rateElsewhere(label.verb, 0.2))
        : 0.5 * experience.promiseOf(label);
    return experience.rate(label, prior, 1) * (place.square ? 0.1 : 0.6);
  }

  private asRetry(option: Option, interest: number, lastTry: Sample): Merit {
    const { observer, experience, wants } = this.appraisal;
    const { stats, tries, failures, successes, triedAt, place } = option;
    const { label } = stats;
    const best: Merit = { value: 0.002 / (1 + tries), reason: 'little else is left' };
    const consider = (value: number, reason: string): void => {
      if (value > best.value) Object.assign(best, { value, reason });
    };
    const { dry, novelty } = experience.payoffOf(option);
    const promise = experience.promiseOf(label);
    const isExit = option.exits.size > 0 && isTravel(stats);
    const onOffer = place.visit.offers.has(label);
    const staleness = (1 + dry) ** 1.3 * (place.square ? Math.max(1, stats.tries - stats.successes) ** 0.5 : 1);
    const isUnexplained = failures > 0 && (successes === 0 || observer.model.needsOf(option).length === 0);
    const diagnosis = isUnexplained ? this.diagnose(option) : undefined;
    const hope = diagnosis && (diagnosis.lacks || !holdIn(diagnosis.needs, observer.sample.values)) ? 0.1 : 1;
    const isNearer = experience.nearerAt > triedAt;

    if (failures === 0 && onOffer) consider(0.8 * novelty * Math.sqrt(interest), 'it is still changing things');
    const changes = experience.changesSince(triedAt);
    if (changes > 0 && !(isExit && place.square)) {
      const ifWorked = isExit ? 0.4 : 0.3;
      const chance =
        (isNearer ? 0.25 : 0.02 * changes) * hope * interest * (failures > 0 ? Math.max(0.2, promise) : ifWorked);
      consider(chance / staleness, 'things have changed since the last try');
    }
    // What has moved the goal's own value once may move it on, now that more has happened.
    const hasServed = (): boolean =>
      [...stats.raises.keys()].some((variable) => variable.kind === 'flag' && wants?.isRead(variable));
    if (isNearer && onOffer && stats.moves === 0 && stats.successes < 4 && hasServed()) {
      return {
        value: Math.max(best.value, (0.5 * interest) / (1 + failures)),
        reason: 'it has served the goal before',
        isTest: true,
      };
    }
    if (!diagnosis) return best;

    const fading = Math.sqrt(failures);
    if (successes === 0) {
      if (!place.square && this.peaks.some((peak) => peak.now > 1.4 * valueIn(lastTry.values, peak) + 0.5)) {
        consider(
          (Math.min(1.2, 4 * promise) * hope * interest) / observer.lasting.length / fading,
          'a store is higher than it was',
        );
      }
      if (!observer.geometry.strides.has(label) && experience.firstWorkedAt(option) > triedAt) {
        consider(Math.min(0.6, 2 * promise) * hope * interest, 'another of its kind has begun to work');
      }
      if (label.nouns.length > 0 && experience.handledAt(label) > triedAt) {
        consider(
          (2 * promise * Math.min(1, 4 * promise) * interest) / fading,
          'something else was done to the same thing',
        );
      }
      if (option.said.slice(0, 8).some((word) => experience.firstHandledAt(place, word) > triedAt)) {
        consider((2 * interest) / fading, 'something was done to what was in its way');
      }
      if (stats.successes === 0 && place.revealedAt > triedAt) {
        consider((0.7 * promise ** 2 * interest) / fading, 'something has come to light there');
      }
    }
    const fresh = diagnosis.related.filter((variable) => this.hasChangedFor(label, variable, lastTry));
    if (fresh.length === 0) return best;
    const isOwn = fresh.some((variable) => variable.kind === 'flag' && isAbout(variable, label));
    consider((0.8 * (isOwn ? 2 : hope) * interest) / staleness, 'what it was refused for has changed');
    return best;
  }

  /** It has risen since the last try, or run out for good. More of the very thing that was refused is no help. */
  private hasChangedFor({ nouns }: Label, variable: Variable, lastTry: Sample): boolean {
    const was = valueIn(lastTry.values, variable);
    if (variable.now > was) return was <= 0 || !variable.subject.some((word) => nouns.includes(word));
    return variable.now === 0 && was > 0 && this.appraisal.observer.model.sources(variable, 1).length === 0;
  }

  /** With no other clue, what has never worked may cost more than play had at any try. */
  private guessPrice({ stats, successes, place }: Option): Guess[] {
    const { worth, experience } = this.appraisal;
    const { currency } = worth;
    if (!currency || successes > 0 || place.square) return [];
    const had = experience.richest.get(stats.label) ?? currency.initial;
    return [{ variable: currency, sign: 1, value: Math.ceil(1.3 * had + 1), weight: 1 }];
  }

  private diagnose(option: Option): Diagnosis {
    const { observer, relevance, experience } = this.appraisal;
    const { stats, said, triedAt } = option;
    const changedAt = experience.changes.at(-1) ?? 0;
    const known = this.diagnoses.get(option);
    if (known?.triedAt === triedAt) {
      const keepsAfterChange = relevance.ofLabel(stats.label) > 0.55 ? 0 : 12;
      if (observer.model.now - known.madeAt <= (known.changedAt === changedAt ? 60 : keepsAfterChange)) return known;
    }
    const words = new Set([...said.map((word) => relevance.baseOf(word)), ...stats.label.nouns]);
    const sharesWord = (variable: Variable): boolean =>
      (variable.field.held ? variable.subject : variable.words).some((word) => words.has(word));
    const diagnosis = {
      related: observer.lasting.filter((variable) => !observer.isRestless(variable) && sharesWord(variable)),
      needs: guessNeeds(option, observer, relevance),
      lacks: stats.successes === 0 && lacksUnknown(option, observer, relevance),
      madeAt: observer.model.now,
      triedAt,
      changedAt,
    };
    this.diagnoses.set(option, diagnosis);
    return diagnosis;
  }

  private hasThing({ visit }: Place): boolean {
    return [...this.appraisal.observer.sightings.keys()].some((variable) => valueIn(visit.values, variable) === 0);
  }
}

function soundsLikeCure({ verbWords, nouns }: Label): boolean {
  const onlyHandles = verbWords.some((word) => !isHealing(word) && (isWasteful(word) || isAcquiring(word)));
  return !onlyHandles && [...verbWords, ...nouns].some(isHealing);
}

/** Whether a variable is about the thing that a label names, as a quest's stage is about the quest. */
function isAbout({ words, field }: Variable, { nouns }: Label): boolean {
  return !field.held && words.some((word) => nouns.includes(word));
}
