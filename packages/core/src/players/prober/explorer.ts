import type { Action } from '../../contract/game.ts';
import { RELOAD, type Step } from '../../contract/step.ts';
import { hashText } from '../../lib/hash.ts';
import { type Random, seededRandom } from '../../lib/random.ts';
import { Deeds, mentions } from '../../oracles/inferred/reading/deed.ts';
import { rebind } from '../../perception/meaning.ts';
import type { PlaceGraph } from '../../perception/place-graph.ts';
import type { Session } from '../../session/session.ts';
import { type Choice, type Circumstances, type Menu, Novelty } from './novelty.ts';
import { SequenceProbes } from './sequence-probes.ts';
import { Situations, summaryOf } from './situation.ts';
import { countProbe } from './tally.ts';

interface Cell<State> {
  step: Step<State>;
  /** What a visit was worth when last reckoned. It only ever falls. */
  worth: number;
}

interface Option {
  choice: Choice;
  action: Action;
  offered: boolean;
  worth: number;
}

export interface ExplorerOptions {
  /** Worth for each action below which there is nothing left to try. */
  floor: number;
  interestIn?: (label: string) => number;
  salt?: number;
}

const MOST_CELLS = 300;
const MOST_OPTIONS = 200;
const MOST_SPOTS = 16;
const LONGEST_LINE = 400;
/** A visit is expected to pay for this many tries. */
const VISIT = 5;
/** Anything worth this much is tried at once, without looking elsewhere. */
const GOOD_ENOUGH = 2;
/** As if going back took this many more actions, since a reset is slower than a step. */
const RETURN_COST = 2;

/**
 * Tries what has not been tried: each action, at each stage, twice, undone, out of turn. It acts where it stands, walks
 * to where more is left, or returns to an earlier step, whichever promises most for each action spent.
 */
export class Explorer<State> {
  readonly stop: () => void;
  /** Worth for each action of its latest move. */
  rate = Number.POSITIVE_INFINITY;
  /** How many new situations play has come to, whoever played. */
  discoveries = 0;
  private readonly session: Session<State>;
  private readonly floor: number;
  private readonly places: PlaceGraph<State>;
  private readonly novelty: Novelty<State>;
  private readonly situations: Situations<State>;
  private readonly random: Random;
  private readonly cells = new Map<number, Cell<State>>();
  private readonly menusAt = new Map<string, Choice[]>();
  private readonly drills: SequenceProbes<State>;
  private readonly hangs = new Map<string, number>();
  private latest: { step: Step<State>; menu: Menu } | undefined;
  private heading: string | undefined;
  private unsaved: Step<State> | undefined;
  private arrived = false;

  constructor(session: Session<State>, { floor, interestIn = () => 1, salt = 0 }: ExplorerOptions) {
    this.session = session;
    this.floor = floor;
    this.places = session.perception.places;
    this.novelty = new Novelty(session, interestIn);
    this.situations = new Situations(session);
    this.drills = new SequenceProbes(session, this.situations);
    this.random = seededRandom(session.settings.seed + salt);
    this.stop = session.onStep((step) => {
      if (step.by !== 'return' && step.by !== 'proof') this.learn(step);
    });
  }

  /** Takes note of a step, whoever took it. */
  learn(step: Step<State>): void {
    const { before, action, fault } = step;
    if (before) {
      const choice = this.novelty.choiceOf(action, before);
      const offered = !step.unoffered;
      this.novelty.tick(choice, this.circumstances(before), offered);
      for (const { amount, account, role } of Deeds.of(this.session).at(step).entries) {
        const ownOrShared = role === 'money' || (role === 'world' && !mentions(choice.words, account));
        if (amount < 0 && ownOrShared && choice.spends.size < MOST_SPOTS) choice.spends.add(account);
      }
      if (fault?.kind === 'hang') this.hangs.set(choice.verb, (this.hangs.get(choice.verb) ?? 0) + 1);
      if (fault) choice.faults += fault.kind === 'hang' ? Number.POSITIVE_INFINITY : Number(offered);
      else if (step.passive || Deeds.of(this.session).at(step).changes.length > 0) choice.effects++;
      else choice.duds += Number(offered && step.by === 'probe');
    }
    if (this.canGoOn(step)) this.file(step);
  }

  /** Makes one move. False if nothing is left that is worth one. Before giving up its place, it lets `instead` act. */
  async next(instead?: () => Promise<boolean>): Promise<boolean> {
    const { session } = this;
    session.budgets.check();
    const step = session.current;
    const drill = this.canGoOn(step) ? this.drills.next(step, this.menu(step)) : undefined;
    if (drill) return this.take({ ...drill, offered: true, worth: GOOD_ENOUGH }, step, drill.habit);
    const [here] = this.canGoOn(step) ? this.options(step) : [];
    const worth = here?.worth ?? 0;
    const arrived = this.arrived;
    this.arrived = false;
    if (here && (worth >= GOOD_ENOUGH || (arrived && worth > 0))) return this.take(here, step);
    const walk = here && this.bestWalk(step);
    const back = session.canReset ? this.bestReturn(Math.max(worth, walk?.rate ?? 0, this.floor)) : undefined;
    if (back) {
      this.rate = back.rate;
      this.heading = undefined;
      await this.keep(step);
      if (await instead?.()) return true;
      const spent = session.usage.actions;
      const now = await session.checkpoints.returnTo(back.cell.step);
      // A game that does not repeat itself may never get there, and must not be sent again and again.
      if (!session.perception.sameState(now, back.cell.step)) this.cells.delete(back.key);
      if (now.number > 0) await session.checkpoints.mark();
      countProbe(session, 'return', session.usage.actions - spent);
      this.arrived = true;
      return true;
    }
    if (walk && walk.rate > worth && walk.rate >= this.floor) {
      this.rate = walk.rate;
      this.heading = walk.spot;
      await this.keep(step);
      const now = await session.step(walk.action, { by: 'probe', reason: `on the way to ${walk.spot}` });
      if (this.places.placeOf(now) !== walk.next) this.menusAt.delete(walk.spot);
      this.arrived = this.places.placeOf(now) === walk.spot;
      if (this.arrived && this.canGoOn(now)) this.menusAt.set(walk.spot, [...this.menu(now).keys()]);
      countProbe(session, 'walk', 1);
      return true;
    }
    return here !== undefined && worth >= this.floor && this.take(here, step);
  }

  /** What may be done at a step, the most worth while first. */
  options(step: Step<State>): Option[] {
    const circumstances = this.circumstances(step);
    const menu = this.menu(step);
    const options: Option[] = [];
    const add = (choice: Choice, action: Action, offered: boolean): void => {
      // Each hang costs the whole deadline.
      const worth = (this.hangs.get(choice.verb) ?? 0) > 1 ? 0 : this.novelty.worth(choice, circumstances, offered);
      if (offered || worth > 0) options.push({ choice, action, offered, worth: worth * (1 + this.random() / 10) });
    };
    for (const [choice, action] of menu) add(choice, action, true);
    // Templates say what their author wants sent, so only a game's own list is ever strayed from.
    if (step.actions && this.session.canReset && this.session.unoffered.worthTrying) {
      let looked = 0;
      for (const choice of this.novelty.choices.values()) {
        if (looked++ > MOST_OPTIONS) break;
        if (menu.has(choice) || choice.effects === 0 || choice.action.kind === RELOAD.kind) continue;
        const again = choice.label === circumstances.last?.deed.label;
        if (!again && !choice.spots.has(circumstances.spot) && choice.verbTried.has('!')) continue;
        const action = again && !step.passive ? step.action : rebind(choice.action, choice.meaning, step);
        if (this.session.allows(action, step)) add(choice, action, false);
      }
    }
    return options.sort((a, b) => b.worth - a.worth);
  }

  private async take({ choice, action, offered, worth }: Option, at: Step<State>, habit?: string): Promise<true> {
    habit ??=
      action.kind === RELOAD.kind ? 'save and load' : this.novelty.habit(choice, this.circumstances(at), offered);
    this.rate = worth;
    await this.keep(at);
    // Its id may mean something else by now, and the step would then be ticked off under that other name.
    if (!offered) this.novelty.tick(choice, this.circumstances(at), false);
    await this.session.step(action, { by: 'probe', reason: habit, unoffered: !offered });
    countProbe(this.session, habit, 1);
    return true;
  }

  /** Saves the game before leaving a step that there is reason to come back to. */
  private async keep(step: Step<State>): Promise<void> {
    if (this.unsaved === step) await this.session.checkpoints.mark();
  }

  private canGoOn(step: Step<State>): boolean {
    const { canReset } = this.session;
    return !step.fault && !step.over && !step.acceptedUnoffered && (step.number < LONGEST_LINE || !canReset);
  }

  private circumstances(step: Step<State>): Circumstances {
    return { spot: this.places.placeOf(step), conditions: this.situations.at(step), last: this.novelty.lastMove(step) };
  }

  private menu(step: Step<State>): Menu {
    if (this.latest?.step === step) return this.latest.menu;
    const { session } = this;
    const offered = session.offered(step);
    const menu: Menu = new Map();
    // Of a huge menu, a different part each time.
    const stride = Math.ceil(offered.length / MOST_OPTIONS);
    for (let index = step.number % (stride || 1); index < offered.length; index += stride) {
      const action = offered[index] as Action;
      const choice = this.novelty.choiceOf(action, step);
      if (!menu.has(choice)) menu.set(choice, action);
    }
    if (offered.length > 0 && session.supports('save') && session.supports('load')) {
      menu.set(this.novelty.choiceOf(RELOAD, step), RELOAD);
    }
    this.latest = { step, menu };
    return menu;
  }

  private file(step: Step<State>): void {
    const { spot, conditions } = this.circumstances(step);
    const choices = [...this.menu(step).keys()];
    // A dialogue hides what a spot has to offer, so a short menu does not replace a long one.
    if (choices.length * 2 >= (this.menusAt.get(spot)?.length ?? 0)) this.menusAt.set(spot, choices);
    for (const choice of choices) if (choice.spots.size < MOST_SPOTS) choice.spots.add(spot);
    let key = hashText(spot + summaryOf(conditions).key);
    for (const { label } of choices) key = (key + hashText(label)) % 2 ** 52;
    const known = this.cells.get(key);
    if (known && known.step.number <= step.number) return;
    if (!known) this.discoveries++;
    this.cells.set(key, { step, worth: known?.worth ?? Number.POSITIVE_INFINITY });
    this.unsaved = step;
    if (this.cells.size < MOST_CELLS * 2) return;
    for (const cell of this.cells.values())
      if (cell.worth === Number.POSITIVE_INFINITY) cell.worth = this.visitWorth(cell.step);
    const ranked = [...this.cells].sort(([, a], [, b]) => this.rateOf(b) - this.rateOf(a));
    for (const [stale] of ranked.slice(MOST_CELLS)) this.cells.delete(stale);
  }

  private visitWorth(step: Step<State>): number {
    return this.options(step)
      .slice(0, VISIT)
      .reduce((sum, { worth }) => sum + worth, 0);
  }

  private rateOf({ step, worth }: Cell<State>): number {
    return worth / (this.session.checkpoints.cost(step) + RETURN_COST + VISIT);
  }

  private bestReturn(toBeat: number): { key: number; cell: Cell<State>; rate: number } | undefined {
    const { session } = this;
    let best: { key: number; cell: Cell<State>; rate: number } | undefined;
    for (const [key, cell] of this.cells) {
      const rate = best?.rate ?? toBeat;
      if (cell.worth / (RETURN_COST + VISIT) <= rate || cell.step === session.current) continue;
      const cost = session.checkpoints.cost(cell.step);
      const effort = cost + RETURN_COST + VISIT;
      if (cell.worth / effort <= rate || cost >= session.budgets.actionsLeft) continue;
      cell.worth = this.visitWorth(cell.step);
      if (cell.worth / effort > rate) best = { key, cell, rate: cell.worth / effort };
    }
    return best;
  }

  /** Takes what play has made true to a spot where it has not been tried. */
  private bestWalk(step: Step<State>): { spot: string; next: string; action: Action; rate: number } | undefined {
    const conditions = this.situations.at(step);
    const menu = this.menu(step);
    const from = this.places.placeOf(step);
    let best: ReturnType<typeof this.bestWalk>;
    let looked = 0;
    for (const { node: spot, distance, first } of this.places.around(from)) {
      if (looked++ >= MOST_SPOTS) break;
      const action = menu.get(this.novelty.choiceOf(rebind(first.action, first.meaning, step), step));
      if (!action) continue;
      const worths = (this.menusAt.get(spot) ?? []).map((choice) => this.novelty.worth(choice, { spot, conditions }));
      const worth = worths
        .sort((a, b) => b - a)
        .slice(0, VISIT)
        .reduce((sum, part) => sum + part, 0);
      const rate = (worth / (distance + VISIT)) * (spot === this.heading ? 1.2 : 1);
      if (rate > (best?.rate ?? 0)) best = { spot, next: first.to, action, rate };
    }
    return best;
  }
}
