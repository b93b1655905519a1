import type { Action } from '../game/contract.ts';
import type { GameDefinition } from '../game/definition.ts';
import type { Change } from '../game/snapshot.ts';
import type { Step } from '../game/step.ts';
import { actionText } from '../game/step.ts';
import type { Settings } from '../settings/schema.ts';
import { type Fact, Facts } from './facts.ts';
import { meaningOf, rebind } from './meaning.ts';
import { Noise } from './noise.ts';

/** What a state amounts to, once the noise is left out. It learns from every step of a session. */
export class Perception<State> {
  readonly noise: Noise;
  private readonly reader: Facts;

  constructor(game: GameDefinition<State>, _settings: Settings<State>) {
    this.noise = new Noise(game.profile?.noise ?? []);
    this.reader = new Facts(this.noise, game.profile?.hide ?? []);
  }

  learn(step: Step<State>): void {
    this.noise.learn(step);
  }

  /** The changes that were the action's doing. */
  meaningful(step: Step<State>): Change[] {
    return step.changes.filter((change) => !this.noise.covers(change.field));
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

  /** The action with each id replaced by the name or type of what it points to. */
  meaning(action: Action, at: Step<State>): Action {
    return meaningOf(action, at.state);
  }

  label(action: Action, at: Step<State>): string {
    return actionText(this.meaning(action, at));
  }

  /** The action that does at `now` what `taken` did then, though ids may have changed since. */
  rebind(taken: Step<State>, now: Step<State>): Action {
    return rebind(taken.action, meaningOf(taken.action, taken.previous), now);
  }
}
