import type { Action } from '../../../contract/game.ts';
import { isCompound, partsOf, REJOIN, TOGETHER } from '../../../contract/party.ts';
import { actionText, type Step } from '../../../contract/step.ts';
import { Trail } from '../../../contract/trail.ts';
import type { Random } from '../../../lib/random.ts';
import type { SeatNames } from '../../../perception/seats.ts';
import type { Session } from '../../../session/session.ts';

export const AT_ONCE = 'at the same moment';
export const DROP_AND_REJOIN = 'drop and rejoin';
const CUT_IN = 'cut into an exchange';

export interface Experiment {
  habit: string;
  action: Action;
  /** An answer that was awaited, to give afterwards. */
  answer?: Action;
  /** What sort of experiment it is, and the same with the things that it names. */
  sort: string;
  detail(): string;
  weight: number;
}

interface Offer {
  action: Action;
  verb: string;
  shape: string;
  subjects: string[];
  /** It answers what some seat has begun, such as by accepting or cancelling. */
  answers: boolean;
  /** It names something that the exchange under way is about. */
  meddles: boolean;
}

/** An exchange that is under way. */
interface OpenExchange {
  /** The actions that it has brought on offer, in words. */
  answers: Set<string>;
  opener: Action;
  subjects: string[];
}

const MOST_SHAPES = 14;
const SEATS_AT_A_TIME = 3;
const MOST_ANSWERS = 4;

/** What could be tried with two seats at a step. It reads exchanges from what comes on offer, and knows no words. */
export class Experiments<State> {
  /** False once a seat could not come back. */
  rejoins: boolean;
  private readonly session: Session<State>;
  private readonly names: SeatNames;
  private readonly random: Random;
  private readonly everyday: Set<string>;
  private readonly outcomes = new Map<string, number>();
  private readonly exchanges = new Trail<OpenExchange | null>();

  constructor(session: Session<State>, start: Step<State>, names: SeatNames, random: Random) {
    this.session = session;
    this.names = names;
    this.random = random;
    this.rejoins = session.party?.rejoins ?? false;
    this.everyday = new Set(session.offered(start).map((action) => this.verbOf(action)));
  }

  learn({ action, rejected }: Step<State>): void {
    const verb = this.verbOf(action);
    this.outcomes.set(verb, (this.outcomes.get(verb) ?? 0) + (rejected ? -1 : 1));
  }

  /** Equal for steps at which much the same can be tried. */
  situation(step: Step<State>): string {
    const bySeat = new Map<unknown, Set<string>>();
    for (const action of this.session.offered(step)) {
      const verb = this.verbOf(action);
      if (!this.everyday.has(verb)) bySeat.set(action.seat, (bySeat.get(action.seat) ?? new Set()).add(verb));
    }
    const menus = [...new Set([...bySeat.values()].map((verbs) => [...verbs].sort().join()))].sort();
    return `${menus.join('|')} after ${this.verbOf(lastMove(step).action)}`;
  }

  at(step: Step<State>): Experiment[] {
    const offers = this.sample(step);
    const exchange = this.exchangeAt(step);
    const last = lastMove(step).action;
    const lastVerb = this.verbOf(last);
    const answers = offers.filter(({ answers }) => answers).slice(0, MOST_ANSWERS);
    const where = `${this.situation(step)} ${exchange ? this.shapeOf(exchange.opener) : this.shapeOf(last)}`;
    const lead = (exchange?.opener ?? last).seat;
    const sorts = new Map(
      offers.map((offer) => [offer, `${offer.verb} ${offer.action.seat === lead} ${offer.meddles}`]),
    );
    const found: Experiment[] = [];
    const add = (habit: string, action: Action, parts: Offer[], weight: number, answer?: Offer, note = ''): void => {
      const all = answer ? [...parts, answer] : parts;
      const sort = `${habit} ${note} ${parts.length} ${all.map((offer) => sorts.get(offer))}`;
      found.push({
        habit,
        action,
        answer: answer?.action,
        weight,
        sort,
        detail: () => `${sort} ${all.map(({ shape }) => shape)} ${where}`,
      });
    };
    for (const one of offers) {
      add(CUT_IN, one.action, [one], one.answers ? 3 : 1, undefined, one.answers ? lastVerb : '');
      for (const answer of answers)
        if (answer !== one) add(CUT_IN, one.action, [one], one.meddles ? 4 : one.answers ? 2 : 0.7, answer);
      for (const other of offers) {
        if (other.action.seat === one.action.seat) continue;
        const rivals = one.shape === other.shape || one.subjects.some((subject) => other.subjects.includes(subject));
        const involved = [one, other].filter(({ answers, meddles }) => answers || meddles).length;
        const answering = one.answers || other.answers;
        const weight =
          one.shape === other.shape || (answering && involved === 2) ? 4 : rivals ? 1.5 : answering ? 0.6 : 0.15;
        const actions = [one.action, other.action];
        add(
          AT_ONCE,
          { kind: TOGETHER, seat: one.action.seat as string, actions },
          [one, other],
          weight,
          undefined,
          `${rivals} ${involved === 2 ? lastVerb : ''}`,
        );
      }
    }
    for (const seat of this.rejoins ? new Set([lead, ...offers.map(({ action }) => action.seat)]) : []) {
      if (typeof seat !== 'string') continue;
      const rejoin = { kind: REJOIN, seat };
      const note = `${seat === lead} ${lastVerb}`;
      for (const answer of [undefined, ...answers])
        add(DROP_AND_REJOIN, rejoin, [], exchange?.opener === last ? 6 : exchange ? 3 : 2, answer, note);
      for (const one of offers.filter(({ action }) => action.seat !== seat))
        add(DROP_AND_REJOIN, { ...rejoin, actions: [one.action] }, [one], one.answers ? 6 : 1);
    }
    return found;
  }

  /** Some of what is on offer: answers first, and each with the same action of other seats. */
  private sample(step: Step<State>): Offer[] {
    const exchange = this.exchangeAt(step);
    const about = exchange?.subjects ?? [];
    const byShape = new Map<string, { offers: Offer[]; rank: number }>();
    for (const action of this.offersOfAFew(step, exchange)) {
      const subjects = this.names.subjects(action);
      // A game that always lists the same actions shows which are answers by mostly refusing them.
      const refused = (this.outcomes.get(this.verbOf(action)) ?? 0) < 0;
      const answers = refused || (exchange?.answers.has(actionText(action)) ?? false);
      const meddles = !answers && subjects.some((subject) => about.includes(subject));
      const shape = this.shapeOf(this.session.perception.meaning(action, step));
      const rank = this.random() + (answers ? 0.7 : meddles ? 0.5 : 0);
      const group = byShape.get(shape) ?? { offers: [], rank };
      byShape.set(shape, group);
      if (!group.offers.some((offer) => offer.action.seat === action.seat && offer.answers === answers))
        group.offers.push({ action, verb: this.verbOf(action), shape, subjects, answers, meddles });
    }
    return [...byShape.values()]
      .sort((a, b) => b.rank - a.rank)
      .slice(0, MOST_SHAPES)
      .flatMap(({ offers }) => offers);
  }

  /** Pairs grow with the square of the seats, so only a few are looked at: those in the exchange, and others by lot. */
  private offersOfAFew(step: Step<State>, exchange: OpenExchange | undefined): Action[] {
    const offers = this.session.offered(step);
    const involved = exchange ? offers.filter((offer) => exchange.answers.has(actionText(offer))) : [];
    const drawn = [...new Set(offers.map(({ seat }) => seat))]
      .map((seat) => ({ seat, lot: this.random() + Number(involved.some((offer) => offer.seat === seat)) }))
      .sort((a, b) => b.lot - a.lot)
      .slice(0, SEATS_AT_A_TIME);
    return offers.filter((offer) => drawn.some(({ seat }) => seat === offer.seat));
  }

  /** An exchange begins when one seat's action offers another an unusual one, and lasts while any of those is on offer. */
  private exchangeAt(step: Step<State>): OpenExchange | undefined {
    const known = this.exchanges.at(step);
    if (known !== undefined || !step.before) return known ?? undefined;
    const earlier = this.exchangeAt(step.before);
    const had = new Set(this.session.offered(step.before).map(actionText));
    const unusual = this.session.offered(step).filter((action) => !this.everyday.has(this.verbOf(action)));
    const fresh = unusual.filter((action) => !had.has(actionText(action)));
    const kept = unusual.map(actionText).filter((text) => earlier?.answers.has(text));
    const opener = partsOf(step.action).at(-1) ?? step.action;
    const invites = fresh.some(({ seat }) => seat !== opener.seat);
    const goesOn = earlier && kept.length > 0;
    const exchange = (invites || goesOn) && {
      answers: new Set([...kept, ...fresh.map(actionText)]),
      opener: goesOn && !invites ? earlier.opener : opener,
      subjects: [...(goesOn ? earlier.subjects : []), ...this.names.subjects(opener)].slice(-MOST_ANSWERS),
    };
    this.exchanges.set(step, exchange || null);
    return exchange || undefined;
  }

  /** A page's actions are all clicks, and a text game's all commands, so there the words tell them apart. */
  private verbOf(action: Action): string {
    if (isCompound(action)) return action.kind;
    const label = this.names.subjects(action).find((subject) => subject.includes(' '));
    return `${action.kind} ${action.kind === 'click' ? this.shapeOf(action) : (label?.split(' ', 1)[0] ?? '')}`;
  }

  private shapeOf(action: Action): string {
    return this.names.general(actionText(action));
  }
}

/** The latest step that the game took as a move. */
function lastMove<State>(last: Step<State>): Step<State> {
  let step = last;
  while (step.before && (step.rejected || step.passive)) step = step.before;
  return step;
}
