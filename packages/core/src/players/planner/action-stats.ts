import type { Action } from '../../contract/game.ts';
import { actionText } from '../../contract/step.ts';
import {
  ENDS_DAY,
  isAcquiring,
  isCarrier,
  isHealing,
  isPaying,
  isTravelling,
  isWasteful,
  verbGroup,
} from '../../perception/english/verbs.ts';
import { tokensIn, wordsIn } from '../../perception/english/words.ts';
import type { Resource } from './resources.ts';

/** How often a first try at some place has turned up something new. */
export interface SuccessRate {
  tries: number;
  hits: number;
}

/** What one use of an action did to each resource. What it used up is taken to be what it needs. */
export type ResourceChanges = Map<Resource, number>;

/** What is known of an action, by its meaning, wherever it was taken. */
export interface ActionStats extends SuccessRate {
  readonly label: string;
  readonly verbs: string[];
  readonly nouns: string[];
  /** Other words for what it is done to: `Bandit Camp` for `camp`. */
  readonly aliases: string[];
  /** Tries in a row, at any place, that did nothing. */
  failures: number;
  failedAt: number;
  triedAt: number;
  /** The names of its parameters. */
  readonly topics: string[];
  readonly wasteful: boolean;
  readonly acquires: boolean;
  readonly travels: boolean;
  readonly pays: boolean;
  readonly endsDay: boolean;
  readonly namedAsHealing: boolean;
  /** Shared by all with its verb. `toll` is what the verb costs on any target, such as charge. */
  readonly verb: SuccessRate & { toll?: ResourceChanges };
  readonly noun: SuccessRate;
  /** Times that it worked without changing place, and what it last did to the player's holdings. */
  uses: number;
  carried: ResourceChanges | undefined;
  /** The harm that it has done to others, in all. */
  damage: number;
  readonly vitals: Map<string, { sum: number; worst: number; best: number }>;
  /** The usual change of position. */
  stride: number[] | undefined;
  faults: number;
  /** It has not been on offer anywhere since it last worked. */
  usedUp: boolean;
}

/** An action at one place. Variables call it an option. */
export interface PlacedAction {
  readonly stats: ActionStats;
  readonly place: KnownPlace;
  /** Its label without the tool, and the tool that must be in hand for it. */
  readonly control: string;
  readonly tool: string | undefined;
  /** As last offered, with its ids. */
  action: Action;
  tries: number;
  triedAt: number;
  /** Tries since it last showed anything new, and tries in a row that did nothing. */
  staleTries: number;
  failures: number;
  /** Tries that brought the goal nearer, and the sum of what all tries did to the score. */
  payoffs: number;
  unpaid: number;
  scoreChange: number;
  lastNovelty: number;
  /** It once opened up something new, so it is worth doing again in a new life. */
  productive: boolean;
  deaths: number;
  triesWhenLow: number;
  leadsTo: KnownPlace | undefined;
  /** Times that it led to another place. */
  departures: number;
  /** The different things that it has done, latest first. */
  effects: ResourceChanges[];
  /** For a switch, which flips flags back and forth: how often it was used under each setting of its panel. */
  settings: Map<number, number> | undefined;
  /** What appeared on offer after it. */
  readonly opens: Set<PlacedAction>;
  readonly restores: Set<PlacedAction>;
  /** What the game said when it last did nothing. */
  refusal: string;
  refusalWords: string[];
  seenAt: number;
  /** Times that it was sought and not found, and when last. */
  absences: number;
  absentAt: number;
}

export interface KnownPlace {
  readonly name: string;
  readonly words: string[];
  readonly area: string | undefined;
  readonly position: number[] | undefined;
  readonly options: Map<string, PlacedAction>;
  seenAt: number;
  enteredAt: number;
  /** Arrivals since one last showed anything new. */
  staleVisits: number;
}

/** `rates` holds the records that actions with one verb or one noun share. */
export function newActionStats(
  { kind, ...params }: Action,
  { label, alias, tool }: { label: string; alias: string; tool?: string },
  rates: Map<string, ActionStats['verb']>,
): ActionStats {
  const carrier = isCarrier(kind);
  const said = actionText({ kind: '', ...params });
  const told = wordsIn(said).length > 0 ? wordsIn(said) : tokensIn(said);
  const verbs = tool !== undefined ? wordsIn(tool) : carrier ? told.slice(0, 1) : wordsIn(kind);
  const nouns = carrier && tool === undefined ? told.slice(1) : told;
  const rateOf = (key: string): ActionStats['verb'] => {
    if (!rates.has(key)) rates.set(key, { tries: 0, hits: 0 });
    return rates.get(key) as ActionStats['verb'];
  };
  return {
    label,
    verbs,
    nouns,
    aliases: wordsIn(alias).slice(0, 12),
    failures: 0,
    failedAt: -1,
    triedAt: -1,
    topics: carrier ? [] : wordsIn(Object.keys(params).join(' ')),
    wasteful: verbs.some(isWasteful),
    travels: verbs.some(isTravelling),
    acquires: verbs.some(isAcquiring),
    endsDay: ENDS_DAY.test(label),
    pays: verbs.some(isPaying),
    namedAsHealing:
      [...verbs, ...nouns].some(isHealing) &&
      !verbs.some((verb) => isAcquiring(verb) || (isWasteful(verb) && verb !== 'eat') || verbGroup(verb) === 'go'),
    verb: rateOf(`verb ${verbs}`),
    noun: rateOf(`noun ${nouns.length > 0 ? nouns : label}`),
    tries: 0,
    hits: 0,
    uses: 0,
    carried: undefined,
    damage: 0,
    vitals: new Map(),
    stride: undefined,
    faults: 0,
    usedUp: false,
  };
}

export function newPlacedAction(
  what: Pick<PlacedAction, 'stats' | 'place' | 'control' | 'tool' | 'action'>,
): PlacedAction {
  return {
    ...what,
    tries: 0,
    triedAt: -1,
    staleTries: 0,
    failures: 0,
    payoffs: 0,
    unpaid: 0,
    scoreChange: 0,
    lastNovelty: 0,
    productive: false,
    deaths: 0,
    triesWhenLow: 0,
    leadsTo: undefined,
    departures: 0,
    effects: [],
    settings: undefined,
    opens: new Set(),
    restores: new Set(),
    refusal: '',
    refusalWords: [],
    seenAt: -1,
    absences: 0,
    absentAt: -1,
  };
}
