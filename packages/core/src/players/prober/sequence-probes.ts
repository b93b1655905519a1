import type { Action } from '../../contract/game.ts';
import { RELOAD, type Step } from '../../contract/step.ts';
import { Deeds, lastMove } from '../../oracles/inferred/reading/deed.ts';
import { anyOf, areOpposites } from '../../perception/english/lexicon.ts';
import type { Session } from '../../session/session.ts';
import type { Choice, Menu } from './novelty.ts';
import type { Situations } from './situation.ts';

export interface Drill {
  choice: Choice;
  action: Action;
  habit: string;
}

const gathers = anyOf('gather harvest forage mine chop fish salvage');
const SHORT_MENU = 4;
/** Idle moves beyond one round of a menu, for a hidden timer to run out. */
const PATIENCE = 6;
const MOST_DRILLS = 400;
const HOARD_SIZE = 32;
const HOARD_ACTIONS = 60;
const LOOK_BACK = 20;

/** Short sequences whose single moves are nothing new, and which only as a whole test something. Each is made once. */
export class SequenceProbes<State> {
  private readonly deeds: Deeds;
  private readonly situations: Situations<State>;
  private readonly made = new Set<string>();
  /** The rest of the drill under way, and the step that its latest move was made from. */
  private rest: { labels: string[]; from: Step<State> } | undefined;
  private hoard: { label: string; from: Step<State>; left: number; idle: number } | undefined;

  constructor(session: Session<State>, situations: Situations<State>) {
    this.deeds = Deeds.of(session);
    this.situations = situations;
  }

  next(step: Step<State>, menu: Menu): Drill | undefined {
    const hoarding = this.rest ? undefined : this.hoarding(step, menu);
    if (hoarding) return hoarding;
    const labels = this.rest && this.rest.from === step.before && !step.rejected ? this.rest.labels : undefined;
    const [label, ...rest] = labels?.length ? labels : this.reopening(step, menu);
    const [choice, action] = [...(label === undefined ? [] : menu)].find(([choice]) => choice.label === label) ?? [];
    this.rest = choice && { labels: rest, from: step };
    return choice && action ? { choice, action, habit: 'empty it, shut it and open it' } : this.nudge(step, menu);
  }

  /** Once a verb: what can be had for nothing is gathered past the usual limits, with waits for it to grow back. */
  private hoarding(step: Step<State>, menu: Menu): Drill | undefined {
    const { verb, label, gains, losses } = this.deeds.at(step);
    const pile = gains.find(({ role }) => role === 'item');
    if (this.hoard && this.hoard.from !== step.before) this.hoard = undefined;
    if (!this.hoard && pile && (pile.after > 1 || gathers(verb)) && losses.length === 0 && this.isNew(`hoard ${verb}`))
      this.hoard = { label, from: step, left: HOARD_ACTIONS, idle: 0 };
    const { hoard } = this;
    if (!hoard) return undefined;
    Object.assign(hoard, { from: step, left: hoard.left - 1, idle: pile ? 0 : hoard.idle + 1 });
    const entries = [...menu];
    const again = step.rejected ? undefined : entries.find(([choice]) => choice.label === hoard.label);
    const [choice, action] = again ?? entries.find(([choice]) => /^(?:wait|sleep)$/.test(choice.verb)) ?? [];
    if (choice && action && hoard.left > 0 && hoard.idle <= PATIENCE && (pile?.after ?? 0) <= HOARD_SIZE)
      return { choice, action, habit: 'hoard' };
    this.hoard = undefined;
    return undefined;
  }

  /** What was taken from something just opened should not be there when it is opened again. */
  private reopening(step: Step<State>, menu: Menu): string[] {
    const taken = this.deeds.at(step);
    if (taken.gains.length === 0 || taken.losses.length > 0 || step.rejected) return [];
    let at: Step<State> | undefined = step;
    for (let back = 0; at && back < LOOK_BACK && !this.deeds.at(at).moved; back++, at = lastMove(at)) {
      const { verb, label, words } = this.deeds.at(at);
      if (!/open|unlock/i.test(verb)) continue;
      const shut = [...menu.keys()].find(
        (choice) => areOpposites(choice.verb, verb) && `${choice.words}` === `${words}`,
      );
      if (shut && this.isNew(`${label} ${taken.label}`)) return [...new Set([shut.label, label, taken.label])];
    }
    return [];
  }

  /** Where a short menu has just done nothing, each entry is pressed in turn to see whether it is frozen. */
  private nudge(step: Step<State>, full: Menu): Drill | undefined {
    if (!step.actions || full.size > SHORT_MENU + 1) return undefined;
    const menu = [...full].filter(([, action]) => action.kind !== RELOAD.kind);
    const isIdle = (at: Step<State>): boolean => !at.passive && !at.unoffered && this.deeds.at(at).changes.length === 0;
    let idle = 0;
    for (let at = step; at.before && isIdle(at) && idle <= menu.length + PATIENCE; at = at.before) idle++;
    const [choice, action] = menu[idle % menu.length] ?? [];
    if (!choice || !action || idle === 0 || idle > menu.length + PATIENCE || menu.length > SHORT_MENU) return undefined;
    const key = `${idle} ${this.situations.at(step)[0]?.name} ${menu.map(([{ label }]) => label)}`;
    return this.isNew(key) ? { choice, action, habit: 'press every button' } : undefined;
  }

  private isNew(key: string): boolean {
    return this.made.size < MOST_DRILLS && this.made.size < this.made.add(key).size;
  }
}
