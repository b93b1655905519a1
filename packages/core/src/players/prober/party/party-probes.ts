import type { Action } from '../../../contract/game.ts';
import { isCompound, REJOIN } from '../../../contract/party.ts';
import { type Step, stepsTo } from '../../../contract/step.ts';
import { type Random, seededRandom } from '../../../lib/random.ts';
import { isDisturbed, SeatNames } from '../../../perception/seats.ts';
import { isOffered } from '../../../session/offers.ts';
import type { Session } from '../../../session/session.ts';
import type { ProbeTally } from '../tally.ts';
import { AT_ONCE, type Experiment, Experiments } from './experiments.ts';
import { IN_TURN, Races } from './races.ts';
import { COMPARE_VIEWS, ViewProbe } from './views.ts';

/** Of the budget: what the other players have first, to open the game up, and then what these probes have of the rest. */
const OTHERS_SHARE = 0.3;
const EXPERIMENTS_SHARE = 0.8;
/** Of the experiments' actions: the most for races between an action and one that it shut out. */
const CONTESTS_SHARE = 0.4;
/** And the most for playing other races in turn, where their outcome is new. */
const IN_TURN_SHARE = 0.3;
const WORTH_AN_EXPERIMENT = 0.01;
/** A visit to an earlier step is expected to pay for this many experiments. */
const EXPERIMENTS_A_VISIT = 2;
const LONGEST_PARTY_LINE = 25;
const MOST_SITES = 500;
const MOST_PARTY_HANGS = 2;

interface TestSite<State> {
  step: Step<State>;
  /** That of its best experiment when last looked at, which can only have fallen since. */
  worth: number;
}

/**
 * Shares the budget in force between `others` and the probes that need two seats. `others` goes first, and has again
 * whatever is left at the end. `last` ends a line of play that is already known. In any other game, `others` has it all.
 */
export async function withPartyProbes<State>(
  session: Session<State>,
  last: Step<State>,
  tally: ProbeTally,
  others: () => Promise<void>,
): Promise<void> {
  const { budgets, party } = session;
  if (!party || party.seats.length < 2 || !session.canReset || last.fault) return others();
  const part = async (share: number, work: () => Promise<unknown>): Promise<boolean> => {
    const limit = { actions: Math.ceil(budgets.actionsLeft * share), seconds: (budgets.msLeft / 1000) * share };
    return (await budgets.within({ ...limit, setting: 'budget' }, work)) !== undefined;
  };
  const probes = new PartyProbes(session, last, tally);
  let othersWantMore: boolean;
  try {
    othersWantMore = await part(OTHERS_SHARE, others);
    await part(EXPERIMENTS_SHARE, () => probes.experiment());
    await probes.compareViews();
    if (!othersWantMore) await probes.experiment();
  } finally {
    probes.stop();
  }
  if (!othersWantMore) return;
  await session.reset();
  await others();
}

class PartyProbes<State> {
  readonly stop: () => void;
  private readonly session: Session<State>;
  private readonly tally: ProbeTally;
  private readonly random: Random;
  private readonly experiments: Experiments<State>;
  private readonly races: Races<State>;
  private readonly views: ViewProbe<State>;
  private readonly sites = new Map<string, TestSite<State>>();
  private readonly tries = new Map<string, number>();
  private hangs = 0;
  /** The actions that may still be spent on playing races in turn. */
  private credit = 0;

  constructor(session: Session<State>, last: Step<State>, tally: ProbeTally) {
    const line = stepsTo(last);
    const start = line[0]?.before ?? last;
    const names = new SeatNames(session.party?.seats ?? [], start.state);
    this.session = session;
    this.tally = tally;
    this.random = seededRandom(session.settings.seed);
    this.experiments = new Experiments(session, start, names, this.random);
    this.views = new ViewProbe(session, names);
    this.races = new Races(session, names, this.views.untold);
    for (const step of [start, ...line]) this.learn(step);
    this.stop = session.onStep((step) => {
      this.hangs += Number(step.fault?.kind === 'hang');
      this.credit += IN_TURN_SHARE;
      if (step.by !== 'return') this.learn(step);
    });
    for (const seat of session.party?.blind ?? [])
      session.notes.add(`Seat "${seat}" has no observe, so its view is only as new as its last action.`);
  }

  /** Acts where it stands, or goes back to where something less tried can be done, until little is left. */
  async experiment(): Promise<void> {
    const { session } = this;
    const began = session.usage.actions;
    for (let arrived = 0, contested = 0; this.hangs < MOST_PARTY_HANGS; ) {
      session.budgets.check();
      const contest = contested <= (session.usage.actions - began) * CONTESTS_SHARE && this.races.nextContest();
      if (contest) {
        contested -= session.usage.actions;
        await this.returnTo(contest.from);
        // Nothing more is tried from far down a line, where playing it in turn would cost too much.
        arrived = 0;
        await this.make({ habit: AT_ONCE, action: contest.action });
        contested += session.usage.actions;
        continue;
      }
      const { current } = session;
      const here = canGoOn(current) && current.number - arrived < LONGEST_PARTY_LINE ? this.best(current) : undefined;
      const site = this.bestSite(Math.max(here?.worth ?? 0, WORTH_AN_EXPERIMENT));
      if (site) {
        const now = await this.returnTo(site.step);
        const there = canGoOn(now) ? this.best(now) : undefined;
        // A game that does not repeat itself may not lead there again.
        if (!session.perception.sameState(now, site.step)) site.step = now;
        site.worth = there?.worth ?? 0;
        arrived = now.number;
        if (there) await this.make(there.experiment);
      } else if (here && here.worth >= WORTH_AN_EXPERIMENT) await this.make(here.experiment);
      else return;
    }
  }

  async compareViews(): Promise<void> {
    for (const split of this.views.suspects(this.experiments.rejoins))
      if (this.hangs < MOST_PARTY_HANGS)
        await this.tally.count(COMPARE_VIEWS, this.session.usage, () => this.views.examine(split));
  }

  private returnTo(step: Step<State>): Promise<Step<State>> {
    return this.tally.count('return', this.session.usage, () => this.session.checkpoints.returnTo(step));
  }

  private learn(step: Step<State>): void {
    if (step.acceptedUnoffered) return;
    if (step.before && !step.unoffered) {
      this.experiments.learn(step);
      this.races.learn(step);
      this.views.links.learn(step);
    }
    if (!canGoOn(step) || step.followsUnoffered || isDisturbed(step)) return;
    const key = this.experiments.situation(step);
    const known = this.sites.get(key);
    if (known ? step.number < known.step.number : this.sites.size < MOST_SITES)
      this.sites.set(key, { step, worth: Number.POSITIVE_INFINITY });
  }

  private best(step: Step<State>): { experiment: Experiment; worth: number } | undefined {
    let best: ReturnType<typeof this.best>;
    for (const experiment of this.experiments.at(step)) {
      const most = (experiment.weight / (1 + (this.tries.get(experiment.sort) ?? 0)) ** 1.5) * (1 + this.random() / 4);
      const worth = most > (best?.worth ?? 0) ? most / (1 + (this.tries.get(experiment.detail()) ?? 0)) ** 2 : 0;
      if (worth > (best?.worth ?? 0) && this.session.allows(experiment.action, step)) best = { experiment, worth };
    }
    return best;
  }

  /** The site that promises most for each action spent on going there, if it beats `bar`. */
  private bestSite(bar: number): TestSite<State> | undefined {
    const rate = ({ step, worth }: TestSite<State>): number =>
      (worth * EXPERIMENTS_A_VISIT) / (EXPERIMENTS_A_VISIT + step.number + 1);
    let best: TestSite<State> | undefined;
    for (const site of [...this.sites.values()].sort((a, b) => rate(b) - rate(a) || 0)) {
      if (rate(site) <= (best ? rate(best) : bar)) break;
      site.worth = Math.min(site.worth, canGoOn(site.step) ? (this.best(site.step)?.worth ?? 0) : 0);
      if (rate(site) > (best ? rate(best) : bar)) best = site;
    }
    return best;
  }

  private async make({
    habit,
    action,
    answer,
    sort,
    detail,
  }: Pick<Experiment, 'habit' | 'action'> & Partial<Experiment>): Promise<void> {
    const { session, tally } = this;
    for (const key of [sort, detail?.()]) if (key) this.tries.set(key, (this.tries.get(key) ?? 0) + 1);
    const take = async (next: Action | undefined): Promise<Step<State> | undefined> => {
      const at = session.current;
      const possible = next && canGoOn(at) && session.allows(next) && isOffered(session, next, at);
      return possible ? session.step(next, { by: 'probe', reason: habit }) : undefined;
    };
    const step = await tally.count(habit, session.usage, async () => {
      const first = await take(action);
      // An exchange may need the same answer from the other seats too.
      const seats = [...new Set([answer?.seat, ...(session.party?.seats ?? [])])] as string[];
      for (const seat of answer ? seats : []) await take({ ...(answer as Action), seat });
      return first;
    });
    if (!step || step.fault || !isCompound(action)) return;
    if (action.kind === REJOIN && step.rejected) {
      this.experiments.rejoins = false;
      session.notes.add(`No more seats were dropped, since one could not rejoin: ${step.text}`);
    } else if (this.races.isInDoubt(step, !sort || this.credit > 2 * step.number)) {
      const began = session.usage.actions;
      await tally.count(IN_TURN, session.usage, () => this.races.examine(step));
      this.credit -= session.usage.actions - began;
    }
  }
}

function canGoOn({ fault, over, acceptedUnoffered }: Step<unknown>): boolean {
  return !fault && !over && !acceptedUnoffered;
}
