import type { Json } from '../contract/game.ts';
import { actionText, type Step } from '../contract/step.ts';
import { parentOf } from '../lib/paths.ts';
import { snapshot } from '../lib/snapshot.ts';
import type { Session } from '../session/session.ts';
import { isTimestamp, type Noisy } from './fact-reader.ts';

interface Behaviour {
  changes: number;
  rising: boolean;
  /** By action, its first rise, and how many rises were far from that. */
  rises: Map<string, number>;
  uneven: number;
  /** The kinds of action on which it moved by a fraction. */
  drifts: Set<string>;
}

/** A clock moves on at least this share of the accepted steps. */
const CLOCK_SHARE = 0.5;
/** An action takes about the same time whenever it is taken, so a number that rises less evenly is no game's clock. */
const UNEVEN = { by: 0.1, share: 1 / 3 };
const DRIFTING_KINDS = 5;

/** Decides which of the fields that perception takes for noise a baseline leaves out. */
export class NoisyFields<State> {
  private readonly fields = new Map<string, Behaviour>();
  private readonly unrepeatable = new Set<string>();
  /** What differs even under one seed, as the wall's clock does. */
  private readonly unseeded = new Set<string>();
  private readonly noise = new Set<string>();
  private readonly scenery = new Set<string>();
  private readonly declared = new Set<string>();
  /** By list, the ids in it that are not random. */
  private readonly randomIds = new Map<string, string[]>();
  private accepted = 0;

  learn(step: Step<State>): void {
    if (step.passive || step.by === 'return') return;
    this.accepted += Number(!step.rejected);
    for (const { field, before, after } of step.changes) {
      const behaviour = this.fields.get(field) ?? {
        changes: 0,
        rising: true,
        rises: new Map(),
        uneven: 0,
        drifts: new Set<string>(),
      };
      this.fields.set(field, behaviour);
      behaviour.changes++;
      if (typeof after === 'number' && !Number.isInteger(after)) behaviour.drifts.add(step.action.kind);
      behaviour.rising &&= typeof before === 'number' && typeof after === 'number' && after > before;
      if (!behaviour.rising) continue;
      const [action, rise] = [actionText(step.action), Number(after) - Number(before)];
      const usual = behaviour.rises.get(action) ?? rise;
      behaviour.rises.set(action, usual);
      behaviour.uneven += Number(Math.abs(rise - usual) > usual * UNEVEN.by);
    }
  }

  /** Takes two games that were given the same actions. */
  compare(one: Step<State>, other: Step<State>): void {
    const differing = one.seed === other.seed ? this.unseeded : this.unrepeatable;
    for (const { field } of snapshot(one.state, other.state as Json).changes) differing.add(field);
  }

  /** The fields that keep rising by uneven amounts, and that no two games of one seed have disagreed on. */
  scores(): string[] {
    return [...this.fields]
      .filter(([field, { changes, uneven }]) => this.keepsRising(field) && uneven > changes * UNEVEN.share)
      .map(([field]) => field)
      .filter((field) => !field.includes('[]') && !this.unseeded.has(field));
  }

  /** Takes a session's view, once it has explored. */
  consult({ perception, game, current }: Session<State>): void {
    // Whether a timestamp moved between two steps depends on the machine, and the file must not.
    for (const { field, value } of perception.literal.list(current.first))
      if (isTimestamp(value) || (typeof value === 'string' && /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(value)))
        this.declared.add(field);
    for (const { list, except } of perception.randomIds.learned())
      this.randomIds.set(list, [...new Set([...(this.randomIds.get(list) ?? []), ...except])].sort());
    const vitals = perception.vitals(current).map(({ path }) => path);
    for (const field of game.profile?.noise ?? []) this.declared.add(field);
    for (const field of [...this.fields.keys(), ...this.unrepeatable]) {
      if (perception.noise.covers(field) && !vitals.includes(field)) this.noise.add(field);
      else if (field.endsWith('[]') && perception.isScenery(field)) this.scenery.add(field);
    }
  }

  /** Being taken for noise is only a guess, so a field is still compared if it is the same in every game. */
  result(): Noisy {
    const ignored = new Set(this.declared);
    const clocks: string[] = [];
    const scores = this.scores();
    for (const field of this.noise) {
      if (scores.includes(field)) continue;
      if (field.includes('[]') || this.unrepeatable.has(field)) ignored.add(field);
      else if (this.keepsRising(field)) clocks.push(field);
    }
    // Such as where each monster wanders, which perception misses if some places have no monsters.
    for (const [field, { drifts }] of this.fields)
      if (field.includes('[].') && drifts.size >= DRIFTING_KINDS) ignored.add(field);
    // A crowd is a list in whose items nothing but noise ever changes.
    for (const list of this.scenery) {
      const inner = [...this.fields.keys()].filter((field) => field.startsWith(`${list}.`));
      if (inner.length > 0 && inner.every((field) => ignored.has(field))) ignored.add(list);
    }
    const isOutermost = (field: string): boolean =>
      field === '' || (!ignored.has(parentOf(field)) && isOutermost(parentOf(field)));
    return {
      ignored: [...ignored].filter(isOutermost).sort(),
      clocks: clocks.sort(),
      scenery: [...this.scenery].sort(),
      randomIds: [...this.randomIds.keys()].sort().map((list) => ({ list, except: this.randomIds.get(list) ?? [] })),
    };
  }

  private keepsRising(field: string): boolean {
    const { changes = 0, rising = false } = this.fields.get(field) ?? {};
    return rising && changes >= this.accepted * CLOCK_SHARE;
  }
}
