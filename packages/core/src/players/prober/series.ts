import { actionText, type Step } from '../../contract/step.ts';
import type { Session } from '../../session/session.ts';
import type { Choice, Verb } from './choices.ts';
import type { Novelty } from './novelty.ts';

export const SERIES = 'repeat to the end';
export const EVERY_BUTTON = 'press every button';
const LONGEST_SERIES = 60;
const SHORT_MENU = 4;
/** Moves in a row that take the series no further, such as waits for something to grow back. */
const SERIES_PATIENCE = 6;

/** Repeats an action until a store is full or empty, or the world ends. No single try of these is anything new. */
export class Series<State> {
  private readonly session: Session<State>;
  private readonly novelty: Novelty<State>;
  private readonly made = new Set<Choice | Verb | string>();

  constructor(session: Session<State>, novelty: Novelty<State>) {
    this.session = session;
    this.novelty = novelty;
  }

  /** Whether the last action begins a series that has not been made: of its verb, or with `any`, of that very action. */
  isDue(step: Step<State>, any: boolean): boolean {
    const choice = this.novelty.lastChoice(step);
    if (!choice || step.rejected || this.made.has(any ? choice : choice.verb)) return false;
    const { quantities, walked } = this.session.perception.effects(step);
    return (walked || quantities.length > 0) && this.novelty.at(step).menu.has(choice);
  }

  async play(): Promise<void> {
    const { session, novelty } = this;
    const choice = novelty.lastChoice(session.current) as Choice;
    const { pushes } = choice;
    this.made.add(choice).add(choice.verb);
    const seen = new Set([session.perception.key(session.current)]);
    let stalled = false;
    for (let moves = 0, idle = 0; moves < LONGEST_SERIES && idle <= SERIES_PATIENCE; moves++) {
      const { menu } = novelty.at(session.current);
      const next: Choice | undefined =
        menu.has(choice) && !stalled ? choice : [...menu.keys()].find((other) => refills(other, pushes));
      const action = next && menu.get(next);
      if (!action) return;
      const step = await session.step(action, { by: 'probe', reason: SERIES });
      const isNew = seen.size < seen.add(session.perception.key(step)).size;
      const further: boolean = next === choice && isNew && !step.rejected;
      stalled = next === choice && !further;
      idle = further ? 0 : idle + 1;
    }
  }

  /** Whether a short menu has just done nothing for the first time. */
  mayBeFrozen(step: Step<State>): boolean {
    return (step.actions?.length ?? 0) <= SHORT_MENU && this.isIdle(step) && !this.made.has(menuText(step));
  }

  /** Goes round the menu until something happens, and long enough for a hidden timer to run out. */
  async pressEveryButton(): Promise<void> {
    const { session } = this;
    const actions = session.offered();
    this.made.add(menuText(session.current));
    const next = actions.findIndex((action) => actionText(action) === actionText(session.current.action)) + 1;
    for (let press = 0; press < actions.length + SERIES_PATIENCE && this.isIdle(session.current); press++) {
      const action = actions[(next + press) % actions.length];
      if (action) await session.step(action, { by: 'probe', reason: EVERY_BUTTON });
    }
  }

  private isIdle(step: Step<State>): boolean {
    if (step.passive || step.unoffered || step.over || !step.actions || step.actions !== step.before?.actions)
      return false;
    return this.session.perception.effects(step).changes.length === 0;
  }
}

function menuText({ actions = [] }: Step<unknown>): string {
  return actions.map(actionText).join();
}

/** It gives back something that the series uses up, and takes nothing that the series gains. */
function refills(other: Choice, pushes: Map<string, number>): boolean {
  const opposed = [...pushes].filter(([path, way]) => other.pushes.get(path) === -way);
  return other.faults + other.endings === 0 && opposed.length > 0 && opposed.every(([, way]) => way < 0);
}
