import type { Action } from '../../contract/game.ts';
import { actionText, type Step } from '../../contract/step.ts';
import { scramble } from '../../lib/hash.ts';
import { parentOf, valueAt } from '../../lib/paths.ts';
import { shortestPaths } from '../../lib/shortest-paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { names } from '../../perception/english/names.ts';
import { reversed } from '../../perception/english/opposites.ts';
import { isCarrier, isKeyPress, REPLY, verbGroup } from '../../perception/english/verbs.ts';
import { wordsIn } from '../../perception/english/words.ts';
import { entityIn, nameOf } from '../../perception/meaning.ts';
import type { Session } from '../../session/session.ts';
import {
  type ActionStats,
  type KnownPlace,
  newActionStats,
  newPlacedAction,
  type PlacedAction,
  type ResourceChanges,
} from './action-stats.ts';
import { concerns, type Resource } from './resources.ts';
import { Toolbelt } from './toolbelt.ts';

/** The first option to take on the way to another, and how many actions lie before that other. */
export interface OptionPath {
  first: PlacedAction;
  distance: number;
  /** It was not on offer at the last look. */
  hoped?: boolean;
}

type Link = Pick<OptionPath, 'hoped'> & { to: PlacedAction | KnownPlace };

const LONGEST_TALK = 12;
const MAX_WAYS = 3000;
const MAX_OPENS = 50;
const MAX_EFFECTS = 6;
const MAX_TOOL_USES = 400;

/** The places seen, what can be done at each, and how to get from one to another. */
export class OptionMap<State> {
  readonly places = new Map<string, KnownPlace>();
  readonly actionStats = new Map<string, ActionStats>();
  readonly toolbelt = new Toolbelt();
  private readonly session: Session<State>;
  private readonly byWord = new Map<string, Set<PlacedAction>>();
  readonly sources = new Map<Resource, Set<PlacedAction>>();
  private readonly openers = new Map<PlacedAction, Set<PlacedAction>>();
  private readonly byName = new Map<string, KnownPlace>();
  private readonly rates = new Map<string, ActionStats['verb']>();
  /** Coordinates tell places apart once walking is seen to change them within one area. */
  private walksByCoordinates = false;
  /** The inferred path of the player's place, where no key is named like one. */
  placeKeys: Change['keys'] | undefined;

  constructor(session: Session<State>) {
    this.session = session;
  }

  /** The place at these coordinates, if it has been seen. */
  at(area: string | undefined, position: readonly number[]): KnownPlace | undefined {
    return this.places.get(placeName(area, position.map(Math.round)));
  }

  about(word: string): Iterable<PlacedAction> {
    return this.byWord.get(verbGroup(word)) ?? [];
  }

  /** Its refusal names another place, and not this one. */
  pointsElsewhere({ refusalWords, place, stats }: PlacedAction): boolean {
    const named = refusalWords.flatMap((word) => this.byName.get(word) ?? []);
    return named.length > 0 && !named.includes(place) && !stats.acquires;
  }

  sourcesOf(resource: Resource): Iterable<PlacedAction> {
    return this.sources.get(resource) ?? [];
  }

  openersOf(option: PlacedAction): Iterable<PlacedAction> {
    return this.openers.get(option) ?? [];
  }

  noteEffect(option: PlacedAction, effect: ResourceChanges): void {
    const alike = (other: ResourceChanges): boolean =>
      other.size === effect.size && [...effect].every(([resource, change]) => (other.get(resource) ?? 0) * change > 0);
    option.effects = [effect, ...option.effects.filter((other) => !alike(other))].slice(0, MAX_EFFECTS);
    const flags = [...effect].filter(
      ([resource, change]) =>
        change > 0 &&
        !resource.held &&
        !resource.numeric &&
        !names('objective', resource.field) &&
        !names('mode', resource.field),
    );
    const row = flags.some(([one]) =>
      flags.some(
        ([other]) =>
          other !== one && parentOf(other.path) === parentOf(one.path) && (other.field === one.field || one.flag),
      ),
    );
    if (row && !option.stats.acquires) option.settings ??= new Map();
    const carried = new Map([...effect].filter(([resource]) => resource.held));
    const { verb, nouns } = option.stats;
    const isToll = (resource: Resource): boolean =>
      verb.toll?.has(resource) ??
      (resource.numeric && !resource.held && !names('objective', resource.field) && !concerns(resource, nouns));
    verb.toll = new Map([...effect].filter(([resource, change]) => change < 0 && isToll(resource)));
    if (carried.size > 0) option.stats.carried = carried;
    for (const [resource, change] of effect) if (change > 0) addTo(this.sources, resource, option);
  }

  /** A hash of the flags that this switch and the others of its verb here can flip. */
  panelOf({ stats, place }: PlacedAction): number {
    const switches = [...place.options.values()].filter((other) => other.settings && other.stats.verb === stats.verb);
    const flags = new Set(switches.flatMap(({ effects }) => effects.flatMap((effect) => [...effect.keys()])));
    return [...flags].reduce(
      (sum, { id, amount, numeric }) => sum + (numeric || amount === 0 ? 0 : scramble(id + 1)),
      0,
    );
  }

  noteWalk(step: Step<State>, from: Step<State>, stats: ActionStats): void {
    const { perception } = this.session;
    const [start, end] = [perception.body(from), perception.body(step)];
    if (end.place === undefined && !end.position) this.placeKeys ??= placeKeysIn(step, stats);
    const stride = end.position?.map((part, axis) => part - (start.position?.[axis] ?? part));
    if (start.place !== end.place || !stride?.some(Boolean)) return;
    const walks = stats.travels || stats.verbs.some(isKeyPress);
    this.walksByCoordinates ||= end.place === undefined || (walks && stride.every(Number.isInteger));
    if (!this.walksByCoordinates || !(walks || stats.nouns.length === 0 || end.place === undefined)) return;
    stats.stride = stride;
    const back = [...this.actionStats.values()].find(({ label }) => label.toLowerCase() === reversed(stats.label));
    if (back) back.stride ??= stride.map((part) => 0 - part);
  }

  placeAt(step: Step<State>): KnownPlace {
    const body = this.session.perception.body(step);
    const position = this.walksByCoordinates || body.place === undefined ? body.position?.map(Math.round) : undefined;
    const area = body.place ?? (this.placeKeys && String(valueAt(step.state, this.placeKeys)));
    const name = placeName(area, position);
    let place = this.places.get(name);
    if (!place) {
      const words = wordsIn(area ?? '').slice(0, 8);
      place = {
        name,
        words,
        area,
        position,
        options: new Map(),
        seenAt: -1,
        enteredAt: 0,
        staleVisits: 0,
      };
      this.places.set(name, place);
      if (!position && words.length > 0) this.byName.set(words.join(), place);
    }
    return place;
  }

  optionFor(
    action: Action,
    step: Step<State>,
    place: KnownPlace,
    inHand = this.session.perception.body(step).tool,
  ): PlacedAction {
    const meaning = withoutCounts(this.session.perception.meaning(action, step), step);
    // "Yes" to one person is not "yes" to another.
    const speaker = REPLY.test(action.kind) && !action.to && !action.npc ? speakerAt(step) : undefined;
    const control = speaker ? `${actionText(meaning)} (${speaker})` : actionText(meaning);
    if (inHand !== undefined) this.toolbelt.see(control, place.area);
    const tool = this.toolbelt.takesTool(control, place.area) ? inHand : undefined;
    const label = tool === undefined ? control : `${control} with ${tool}`;
    let option = place.options.get(label);
    if (!option) {
      const alias = (): string => `${speaker ?? ''} ${namesBehind(action, step.state)}`;
      const stats = this.actionStats.get(label) ?? newActionStats(meaning, { label, alias: alias(), tool }, this.rates);
      this.actionStats.set(label, stats);
      option = newPlacedAction({ stats, place, control, tool, action });
      place.options.set(label, option);
      const { verbs, nouns, topics, aliases } = option.stats;
      for (const word of [...verbs, ...nouns, ...topics, ...aliases]) addTo(this.byWord, verbGroup(word), option);
    }
    return option;
  }

  /** Records what is on offer. Of several actions with one meaning, it keeps the one on the last target, or else the first. */
  survey(step: Step<State>, place: KnownPlace, now: number, after?: PlacedAction): PlacedAction[] {
    const offered: PlacedAction[] = [];
    if (after?.place !== place) place.enteredAt = now;
    for (const action of this.session.offered(step)) {
      const option = this.optionFor(action, step, place);
      if (option.seenAt === now) {
        if (sameTarget(action, step.action)) option.action = action;
        continue;
      }
      const appeared = option.seenAt !== place.seenAt;
      if (appeared && after?.place === place && after !== option) {
        // Closing a dialogue restores the actions that it hid. It does not unlock them.
        if (
          option.seenAt >= place.enteredAt &&
          option.seenAt >= now - LONGEST_TALK &&
          (option.leadsTo || option.effects.length === 0 || REPLY.test(after.action.kind))
        )
          after.restores.add(option);
        else if (after.opens.size < MAX_OPENS) {
          after.opens.add(option);
          addTo(this.openers, option, after);
        }
      }
      if (option.tries === 0) option.leadsTo ??= this.likelyDestination(option, after);
      option.action = action;
      option.seenAt = now;
      option.stats.usedUp = false;
      offered.push(option);
    }
    this.foreseeTools(offered, step, now);
    place.seenAt = now;
    return offered;
  }

  /** Each tool can be used on each thing in sight, so all those options are known before the tool is taken up. */
  private foreseeTools(offered: PlacedAction[], step: Step<State>, now: number): void {
    const targets = offered.filter(({ tool }) => tool !== undefined);
    const pickers = offered.filter(({ control }) => this.toolbelt.picks(control));
    for (const picker of pickers.length * targets.length > MAX_TOOL_USES ? [] : pickers) {
      picker.opens.clear();
      picker.restores.clear();
      for (const { action, place } of targets) {
        const use = this.optionFor(action, step, place, this.toolbelt.picks(picker.control));
        picker.opens.add(Object.assign(use, { action, seenAt: now }));
      }
    }
  }

  /** It was noted before the toolbelt knew what kind of control it is, and will not be on offer again. */
  private isOutdated({ control, tool, place }: PlacedAction): boolean {
    return (tool !== undefined) !== this.toolbelt.takesTool(control, place.area);
  }

  /** The shortest known way to every option and place within reach. */
  ways(
    offered: readonly PlacedAction[],
    usable: (option: PlacedAction) => boolean,
  ): Map<PlacedAction | KnownPlace, OptionPath> {
    const ways = new Map<PlacedAction | KnownPlace, OptionPath>();
    const here = offered[0]?.place;
    const linksFrom = (node: Link['to'] | undefined): Link[] => {
      if (!node) return offered.map((to) => ({ to }));
      if (!('stats' in node) || ways.size > MAX_WAYS) return [];
      const { leadsTo } = node;
      if (leadsTo) return leadsTo === here || ways.has(leadsTo) || !usable(node) ? [] : this.linksInto(leadsTo);
      const restored = node.place === here ? [...node.restores].filter(({ seenAt }) => seenAt >= here.enteredAt) : [];
      if (node.opens.size + restored.length === 0 || !usable(node)) return [];
      return [...node.opens, ...restored].filter((to) => !this.isOutdated(to)).map((to) => ({ to }));
    };
    for (const { last, first, distance } of shortestPaths<Link['to'] | undefined, Link>(undefined, linksFrom))
      ways.set(last.to, { first: first.to as PlacedAction, distance: distance - 1, hoped: last.hoped });
    return ways;
  }

  /** An option that was absent on the last visit is included only if it has had an effect before. */
  private linksInto(place: KnownPlace): Link[] {
    const links: Link[] = [{ to: place }];
    for (const to of place.options.values()) {
      const hoped = to.seenAt !== place.seenAt;
      if (!this.isOutdated(to) && (!hoped || to.payoffs > 0 || to.effects.length > 0)) links.push({ to, hoped });
    }
    return links;
  }

  /** Guesses where an untried exit leads: from its stride, as the reverse of the last move, or by its name. */
  private likelyDestination({ stats, place }: PlacedAction, after: PlacedAction | undefined): KnownPlace | undefined {
    if (stats.stride && place.position) {
      return this.at(
        place.area,
        place.position.map((part, axis) => part + (stats.stride?.[axis] ?? 0)),
      );
    }
    if (after && after.place !== place && reversed(after.stats.label) === stats.label.toLowerCase()) return after.place;
    const named = stats.travels ? this.byName.get(stats.nouns.join()) : undefined;
    return named === place ? undefined : named;
  }
}

/** Infers the path of the player's place: it takes the action's parameter as its value, and new actions appear. */
function placeKeysIn<State>(
  { action, actions, before, changes }: Step<State>,
  stats: ActionStats,
): Change['keys'] | undefined {
  const { kind: _, ...params } = action;
  const change = changes.find(
    ({ keys, field, before, after }) =>
      typeof before === 'string' &&
      keys.length <= 2 &&
      Object.values(params).includes(after ?? null) &&
      !(['tool', 'inventory', 'mode', 'objective'] as const).some((role) => names(role, field)),
  );
  if (!change || stats.travels) return change?.keys;
  const offered = new Set(before?.actions?.map(actionText));
  return actions?.some((other) => !offered.has(actionText(other))) ? change.keys : undefined;
}

function placeName(area: string | undefined, position: number[] | undefined): string {
  return [area, position].filter((part) => part !== undefined).join('@');
}

function addTo<Key>(index: Map<Key, Set<PlacedAction>>, key: Key, option: PlacedAction): void {
  index.set(key, (index.get(key) ?? new Set()).add(option));
}

function speakerAt<State>(last: Step<State>): string | undefined {
  for (let step = last; step.before && step.number > last.number - LONGEST_TALK; step = step.before) {
    const { kind, ...params } = step.action;
    if (!step.rejected && !REPLY.test(kind) && wordsIn(kind).some((verb) => verbGroup(verb) === 'talk'))
      return Object.values(params).join(' ');
  }
  return undefined;
}

function namesBehind({ kind: _, ...params }: Action, state: unknown): string {
  const entities = Object.values(params).map((value) =>
    typeof value === 'string' ? entityIn(state, value) : undefined,
  );
  return entities.map((entity) => (entity ? nameOf(entity) : '')).join(' ');
}

export function sameTarget({ kind: _, ...one }: Action, { kind: __, ...other }: Action): boolean {
  const [target] = Object.values(one);
  return target !== undefined && target === Object.values(other)[0];
}

/** A button's label may carry a count or a price, as in "Seeds 3". Its digits matter only if they tell two apart. */
function withoutCounts<State>(action: Action, { actions = [] }: Step<State>): Action {
  const mask = ({ name }: Action): string => String(name).replace(/\d[\d.,]*/g, '#');
  if (!isCarrier(action.kind) || typeof action.name !== 'string' || !/\p{L}.*\d/u.test(action.name)) return action;
  const masked = mask(action);
  return actions.some((other) => other.name !== action.name && mask(other) === masked)
    ? action
    : { ...action, name: masked };
}
