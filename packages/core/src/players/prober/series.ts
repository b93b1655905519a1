import type { QuantityChange } from '../../contract/effects.ts';
import type { Action } from '../../contract/game.ts';
import { actionText, isPassive, type Step } from '../../contract/step.ts';
import type { Session } from '../../session/session.ts';
import type { Choice, Verb } from './choices.ts';
import type { Novelty } from './novelty.ts';

export const SERIES = 'repeat to the end';
export const EVERY_BUTTON = 'press every button';
export const CLEAR_THE_WAY = 'clear the way';
const LONGEST_SERIES = 60;
const WAITS = 2;
const SHORT_MENU = 4;
/** Moves in a row that take the series no further, such as waits for something to grow back. */
const SERIES_PATIENCE = 6;

/** Short sequences whose single moves are nothing new, and which test something only as a whole. */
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
    return walked ? this.novelty.at(step).menu.has(choice) : quantities.length > 0;
  }

  /** Repeats the last action until a store is full or empty, or the world ends. */
  async play(): Promise<void> {
    const { session, novelty } = this;
    const choice = novelty.lastChoice(session.current) as Choice;
    const { quantities, walked, moved } = session.perception.effects(session.current);
    const pushed = new Set(quantities.map(({ field, amount }) => `${field} ${amount > 0}`));
    const isHoard = !moved && quantities.some(({ amount, isThing }) => isThing && amount > 0);
    this.made.add(choice).add(choice.verb);
    const seen = new Set([session.perception.key(session.current)]);
    /** By choice, its tries since the series last went further. */
    const idle = new Map<Choice, number>();
    /** What last got it going again. */
    let reviver: Choice | undefined;
    for (let moves = 0; moves < LONGEST_SERIES && idle.size <= SERIES_PATIENCE; moves++) {
      const { menu } = novelty.at(session.current);
      const last = novelty.lastChoice(session.current);
      const safe = [...menu.keys()].filter((other) => other.faults + other.endings === 0 && other !== choice);
      const helpers = [
        ...safe.filter((other) => other === reviver),
        ...safe.filter((other) => refills(other, quantities)),
        // What names nothing may let time pass, for things to grow back.
        ...safe.filter((other) => isHoard && other.words.length === 0 && !isPassive(other.action)),
        ...safe.filter((other) => isHoard && other.verb === choice.verb),
      ];
      const canRepeat = menu.has(choice) && (last !== choice || idle.size === 0);
      const next = canRepeat
        ? choice
        : helpers.find((other) => (idle.get(other) ?? 0) < (other.words.length === 0 ? WAITS : 1));
      if (!next) return;
      const step = await session.step(menu.get(next) as Action, { by: 'probe', reason: SERIES });
      const effects = session.perception.effects(step);
      const isNew = seen.size < seen.add(session.perception.key(step)).size;
      const pushes = effects.quantities.some(({ field, amount }) => pushed.has(`${field} ${amount > 0}`));
      if (next.verb === choice.verb && isNew && !step.rejected && (pushes || (walked && effects.walked))) {
        if (last?.verb !== choice.verb) reviver = last;
        idle.clear();
      } else idle.set(next, (idle.get(next) ?? 0) + 1);
    }
  }

  /** For a refused action, another on the same thing that may clear the way. */
  helperFor(step: Step<State>): Choice | undefined {
    const refused = step.rejected && !step.unoffered && step.reason !== CLEAR_THE_WAY && this.novelty.lastChoice(step);
    if (!refused || refused.words.length === 0) return undefined;
    return [...this.novelty.at(step).menu.keys()].find(({ verb, words, worked, tries }) => {
      const record = refused.verb.helpers.get(verb) ?? { tries: 0, worked: 0 };
      const isSure = worked * 4 >= tries * 3 && record.worked * 3 + 2 > record.tries;
      return verb !== refused.verb && isSure && `${words}` === `${refused.words}`;
    });
  }

  /** Takes the helper, again for as long as it is a walk, until the refused action is accepted. */
  async clearTheWay(helper: Choice): Promise<void> {
    const { session, novelty } = this;
    const refused = novelty.lastChoice(session.current) as Choice;
    const record = refused.verb.helpers.get(helper.verb) ?? { tries: 0, worked: 0 };
    refused.verb.helpers.set(helper.verb, record);
    record.tries++;
    const take = async (choice: Choice): Promise<Step<State> | undefined> => {
      const action = novelty.at(session.current).menu.get(choice);
      return action && session.step(action, { by: 'probe', reason: CLEAR_THE_WAY });
    };
    for (let round = 0; round < SERIES_PATIENCE; round++) {
      const help = await take(helper);
      const retry = help && (await take(refused));
      if (retry?.rejected === false) record.worked++;
      if (!help || !retry?.rejected || !session.perception.effects(help).walked) return;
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

/** As a rule it gives back something that the series uses up, and takes nothing that the series gains. */
function refills({ pushes, worked }: Choice, series: readonly QuantityChange[]): boolean {
  const opposed = series.filter(({ path, amount }) => (pushes.get(path) ?? 0) * -Math.sign(amount) * 2 > worked);
  return opposed.length > 0 && opposed.every(({ amount }) => amount < 0);
}
