import type { GameDefinition } from '../contract/definition.ts';
import type { Action } from '../contract/game.ts';
import type { Settings } from '../contract/settings/schema.ts';
import type { Body, StateReader, Vital } from '../contract/state-reader.ts';
import { actionText, type Step, stepsTo } from '../contract/step.ts';
import { Trail } from '../contract/trail.ts';
import { pathMatcher, valueAt } from '../lib/paths.ts';
import { type Change, MANY_CHANGES } from '../lib/snapshot.ts';
import { BodyReader } from './body.ts';
import { EffectReader, type StepEffects } from './effects.ts';
import { compoundNounsIn, nounsIn } from './english/words.ts';
import { type Fact, Facts, type Part } from './facts.ts';
import { meaningOf, namesEntity, rebind } from './meaning.ts';
import { Noise } from './noise.ts';
import { PlaceGraph, placeOfBody } from './place-graph.ts';
import { RandomIds } from './random-ids.ts';

const NOUNS_A_PLACE = 30;
const STEPS_BEFORE_DEATH = 200;

/** What a state amounts to, once the noise is left out. It learns from every step of a session. */
export class Perception<State> implements StateReader<State> {
  readonly noise: Noise;
  readonly randomIds = new RandomIds();
  /** Whether the profile keeps a path from the players. */
  readonly hidden: (path: string) => boolean;
  /** Leaves out only what the profile names, since inferred noise is a guess. */
  readonly literal: Facts;
  /** The map of the places that the run has seen. */
  readonly places: PlaceGraph<State> = new PlaceGraph((step) => placeOfBody(this.body(step)));
  private readonly reader: Facts;
  private readonly bodyReader: BodyReader<State>;
  private readonly effectReader: EffectReader<State>;
  /** An old step does not keep a crowd's changes, and working them out again is slow. */
  private readonly apartFromCrowds = new Trail<{ version: number; changes: Change[] }>();
  private readonly bodies = new WeakMap<Step<State>, Body>();
  private readonly nounsByPlace = new Map<string | undefined, { words: string[]; compounds: string[] }>();
  private readonly heard = new WeakSet<Step<State>>();

  constructor({ profile = {} }: GameDefinition<State>, settings: Settings<State>) {
    this.noise = new Noise(profile.noise ?? []);
    this.hidden = pathMatcher(profile.hide ?? []);
    this.reader = new Facts(settings.agent.perception ? this.noise : { version: 0, covers: () => false }, this.hidden);
    this.literal = new Facts({ version: 0, covers: pathMatcher(profile.noise ?? []) }, this.hidden);
    this.bodyReader = new BodyReader(profile, this.hidden);
    this.effectReader = new EffectReader(this.noise, (step) => this.body(step));
  }

  learn(step: Step<State>): void {
    this.randomIds.learn(step);
    this.noise.learn(step);
    if (step.changes.length >= MANY_CHANGES) this.meaningful(step);
    this.effectReader.learn(step);
    this.places.learn(step);
    for (const { path, keys, before, after } of step.over && this.isUnexplained(step) ? step.changes : []) {
      const ranOut = typeof before === 'number' && typeof after === 'number' && before > 0 && after <= 0;
      const earlier = ranOut
        ? stepsTo(step, Math.max(0, step.number - STEPS_BEFORE_DEATH)).map(({ previous }) =>
            Number(valueAt(previous, keys)),
          )
        : [0];
      // One that has been at zero before did not cause the end.
      if (Math.min(...earlier) > 0) this.bodyReader.diedOf(path, Math.max(...earlier));
    }
  }

  /** Drops what play has taught it, for when that play was too poor to learn from. */
  unlearn(): void {
    this.noise.unlearn();
    this.bodyReader.unlearn();
  }

  private isUnexplained(ending: Step<State>): boolean {
    return this.bodyReader.read(ending.state).vitals.every(({ value }) => value > 0);
  }

  /** What a step did. */
  effects(step: Step<State>): StepEffects {
    return this.effectReader.read(step);
  }

  isNoise(field: string): boolean {
    return this.noise.covers(field);
  }

  isAmbient(field: string): boolean {
    return this.effectReader.ambient.covers(field);
  }

  /** Whether a field shows the player's surroundings, and so changes as they walk. */
  isScenery(field: string): boolean {
    return this.effectReader.scenery.covers(field);
  }

  /** The changes that were the action's doing. */
  meaningful(step: Step<State>): Change[] {
    const { version } = this.noise;
    const known = this.apartFromCrowds.at(step);
    if (known?.version === version) return [...known.changes];
    const changes = step.changes.filter((change) => !this.noise.covers(change.field));
    if (step.changes.length >= MANY_CHANGES && changes.length < MANY_CHANGES)
      this.apartFromCrowds.set(step, { version, changes: [...changes] });
    return changes;
  }

  /** Equal for states that differ only in noise and generated ids. It may change as more noise is recognised. */
  key(step: Step<State>): number {
    return this.reader.key(step.state);
  }

  sameState(one: Step<State>, other: Step<State>): boolean {
    return one.state === other.state || this.key(one) === this.key(other);
  }

  /** Every value that a player can see and that is not noise. */
  facts(step: Step<State>): Fact[] {
    return this.reader.list(step.state);
  }

  parts(whole: Part): Part[] {
    return this.reader.parts(whole);
  }

  differences(before: Step<State>, after: Step<State>): { lost: Fact[]; gained: Fact[] } {
    return this.reader.differences(before.state, after.state);
  }

  body(step: Step<State>): Body {
    if (!this.bodies.has(step)) this.bodies.set(step, this.bodyReader.read(step.state));
    return this.bodies.get(step) as Body;
  }

  /** The room or zone, if the state names one. */
  place(step: Step<State>): string | undefined {
    return this.body(step).place;
  }

  vitals(step: Step<State>): Vital[] {
    return this.body(step).vitals;
  }

  /** The things that the game's text has named at this place: single words, then longer names, each latest first. */
  nouns(last: Step<State>): string[] {
    const unheard: Step<State>[] = [];
    for (let step: Step<State> | undefined = last; step && !this.heard.has(step); step = step.before)
      unheard.push(step);
    for (const step of unheard.reverse()) {
      this.heard.add(step);
      if (step.rejected || !step.text) continue;
      const { words = [], compounds = [] } = this.nounsByPlace.get(this.place(step)) ?? {};
      const latest = (nouns: string[]): string[] => [...new Set(nouns)].slice(0, NOUNS_A_PLACE);
      this.nounsByPlace.set(this.place(step), {
        words: latest([...nounsIn(step.text), ...words]),
        compounds: latest([...compoundNounsIn(step.text), ...compounds]),
      });
    }
    return Object.values(this.nounsByPlace.get(this.place(last)) ?? {}).flat();
  }

  /** The action with each id replaced by the name or type of what it points to. */
  meaning(action: Action, at: Step<State>): Action {
    return namesEntity(action, at.state) ? meaningOf(action, at.state) : action;
  }

  label(action: Action, at: Step<State>): string {
    return actionText(this.meaning(action, at));
  }

  /** The action that does at `now` what `taken` did then, though ids may have changed since. */
  rebind(taken: Step<State>, now: Step<State>): Action {
    return rebind(taken.action, meaningOf(taken.action, taken.previous), now);
  }
}
