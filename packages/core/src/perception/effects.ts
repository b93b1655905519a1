import type { QuantityChange, StepEffects } from '../contract/effects.ts';
import type { Action } from '../contract/game.ts';
import type { Body } from '../contract/state-reader.ts';
import { actionText, type Step } from '../contract/step.ts';
import { Trail } from '../contract/trail.ts';
import { memoize } from '../lib/memoize.ts';
import { type Change, MANY_CHANGES } from '../lib/snapshot.ts';
import { Ambient } from './ambient.ts';
import { isCarrier } from './english/verbs.ts';
import { meaningOf, namesEntity } from './meaning.ts';
import type { Noise } from './noise.ts';
import { QuantityReader } from './quantities.ts';
import { Scenery } from './scenery.ts';

const CROWDED_READINGS = 8;

export type { QuantityChange, StepEffects };

/** `action` is what was sent, and `meaning` is that with names in place of ids. */
export function parseAction(action: Action, meaning = action): Pick<StepEffects, 'verb' | 'targets' | 'label'> {
  let verb = action.kind;
  const targets: string[] = [];
  for (const param in action) {
    const value = action[param];
    if (param === 'kind') continue;
    if (typeof value === 'string' && verb === action.kind && isCarrier(verb)) {
      const [first = verb, ...rest] = value.split(' ');
      verb = first;
      if (rest.length > 0) targets.push(rest.join(' '));
    } else if (typeof value === 'string') targets.push(value);
    if (meaning[param] !== value) targets.push(String(meaning[param]));
  }
  return { verb, targets, label: actionText(meaning) };
}

/** Reads steps into effects, and learns what is scenery and what is ambient. */
export class EffectReader<State> {
  readonly scenery = new Scenery();
  readonly ambient = new Ambient();
  readonly quantities = new QuantityReader();
  readonly noise: Noise;
  readonly body: (step: Step<State>) => Body;
  private readonly readings = new Trail<LazyEffects<State>>();
  /** Readings of steps in which a crowd moved are too large for every old step to keep. */
  private readonly crowded = memoize((_step: Step<State>): { effects?: LazyEffects<State> } => ({}), CROWDED_READINGS);

  constructor(noise: Noise, body: (step: Step<State>) => Body) {
    this.noise = noise;
    this.body = body;
  }

  learn(step: Step<State>): void {
    if (step.passive || step.by === 'return' || step.by === 'proof') return;
    const { verb, moved, walked } = this.read(step);
    this.ambient.learn(verb, step.changes);
    const { paths, place } = this.body(step);
    // Within a place, an action may walk the player up to a thing and also fill or empty the bag.
    if (place === undefined ? !walked : !moved) return;
    this.scenery.learn(step.changes.filter(({ path }) => !paths.includes(path)));
  }

  /** A step is read again once more noise has been recognised. */
  read(step: Step<State>): StepEffects {
    const known = this.readings.at(step);
    if (known?.version === this.noise.version) return known;
    const slot = step.changes.length >= MANY_CHANGES ? this.crowded(step) : undefined;
    if (slot?.effects?.version === this.noise.version) return slot.effects;
    const effects = new LazyEffects(step, this);
    if (slot && effects.changes.length >= MANY_CHANGES) slot.effects = effects;
    else this.readings.set(step, effects);
    return effects;
  }
}

class LazyEffects<State> implements StepEffects {
  readonly version: number;
  readonly moved: boolean;
  readonly walked: boolean;
  readonly #step: Step<State>;
  readonly #reader: EffectReader<State>;
  #action: ReturnType<typeof parseAction> | undefined;
  #changes: Change[] | undefined;
  #quantities: QuantityChange[] | undefined;
  #signature: string | undefined;

  constructor(step: Step<State>, reader: EffectReader<State>) {
    this.#step = step;
    this.#reader = reader;
    this.version = reader.noise.version;
    const now = reader.body(step);
    const was = step.before ? reader.body(step.before) : now;
    this.moved = now.place !== was.place;
    this.walked = this.moved || (now.position?.some((part, axis) => part !== was.position?.[axis]) ?? false);
  }

  get verb(): string {
    return this.#parsed().verb;
  }

  get targets(): readonly string[] {
    return this.#parsed().targets;
  }

  get label(): string {
    return this.#parsed().label;
  }

  get changes(): readonly Change[] {
    const { noise, scenery } = this.#reader;
    this.#changes ??= this.#step.changes.filter(
      ({ field }) => !noise.covers(field) && !(this.walked && scenery.covers(field)),
    );
    return this.#changes;
  }

  get quantities(): readonly QuantityChange[] {
    if (this.#quantities) return this.#quantities;
    const step = this.#step;
    const all = this.#reader.quantities.read(this.changes, step.previous, step.state);
    const { paths, vitals } = this.#reader.body(step);
    const isWhereabouts = (path: string): boolean =>
      paths.some((own) => path === own || path.startsWith(`${own}.`) || path.startsWith(`${own}[`)) &&
      !vitals.some((vital) => path.startsWith(vital.path));
    this.#quantities = this.walked ? all.filter(({ path }) => !isWhereabouts(path)) : all;
    return this.#quantities;
  }

  get gained(): readonly QuantityChange[] {
    return this.#things().filter(({ amount }) => amount > 0);
  }

  get lost(): readonly QuantityChange[] {
    return this.#things().filter(({ amount }) => amount < 0);
  }

  get offered(): readonly Action[] {
    return actionsMissingFrom(this.#step.before?.actions, this.#step.actions);
  }

  get withdrawn(): readonly Action[] {
    return actionsMissingFrom(this.#step.actions, this.#step.before?.actions);
  }

  get signature(): string {
    this.#signature ??= [
      this.#step.rejected ? `${this.verb} refused` : this.verb,
      ...[...new Set(this.changes.map((change) => change.field + directionOf(change)))].sort(),
    ].join(' ');
    return this.#signature;
  }

  #parsed(): ReturnType<typeof parseAction> {
    const { action } = this.#step;
    if (this.#action) return this.#action;
    const { previous } = this.#step;
    this.#action = parseAction(action, namesEntity(action, previous) ? meaningOf(action, previous) : action);
    return this.#action;
  }

  #things(): QuantityChange[] {
    return this.quantities.filter(({ isThing, field }) => isThing && !this.#reader.scenery.covers(field));
  }
}

function actionsMissingFrom(others: readonly Action[] | undefined, actions: readonly Action[] | undefined): Action[] {
  if (!others || !actions || others === actions) return [];
  const known = new Set(others.map(actionText));
  return actions.filter((action) => !known.has(actionText(action)));
}

function directionOf({ before, after }: Change): string {
  if (typeof before === 'number' && typeof after === 'number') return after === 0 ? '=0' : after > before ? '+' : '-';
  if (typeof after === 'boolean') return `=${after}`;
  return before === undefined ? '+' : after === undefined ? '-' : '~';
}
