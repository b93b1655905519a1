import type { Step } from '../../contract/step.ts';
import { now } from '../../lib/clock.ts';
import { oneLine } from '../../lib/text.ts';
import type { Doc } from '../../perception/docs.ts';
import { modelOf } from '../../session/model-client.ts';
import type { Session } from '../../session/session.ts';
import { requestPlan } from './answer.ts';
import { huntPrompt } from './hunt-prompt.ts';
import { Investigation } from './investigation.ts';
import { NewGround } from './new-ground.ts';
import { OPERATIONS, type OperationName } from './operations.ts';
import { PromptDocs } from './prompt-docs.ts';
import { hasRuleToMend, reviewRules, writeRules } from './rule-writing/write.ts';

export interface ModelHunt {
  title: string;
  docs: readonly Doc[];
  sources: readonly Doc[];
  /** Plays with no model until the budget in force is spent. */
  search(): Promise<void>;
  /** Plays the project's committed routes, which lead further than a short search does. */
  followRoutes(): Promise<void>;
}

/** Of the hunt's actions. What the model leaves goes to a last search. */
const SEARCH_SHARE = { routes: 0.15, first: 0.12, between: 0.03 };
/** Of the time that is left, the most for one spell of search, and what is kept from the model. */
const SEARCH_TIME = { spell: 0.1, last: 0.5, kept: 0.1 };
const JUDGING: readonly OperationName[] = ['rule', 'report', 'amend'];
/** These do not depend on where the game is. */
const STATIONARY: readonly OperationName[] = ['search', ...JUDGING];
const NEW_STEPS_SHOWN = 40;
const MOST_HINTS = 6;
/** Answers in a row that took no action. */
const USELESS_ROUNDS = 3;
/** With fewer, they are better spent on experiments. */
const FEWEST_CALLS_FOR_RULES = 4;

/** The model and the search take turns, and the model has the last word on what the search has found. */
export async function huntWithModel<State>(session: Session<State>, hunt: ModelHunt): Promise<void> {
  const investigation = await Investigation.open(session, { docs: new PromptDocs(hunt.docs, hunt.sources) });
  const turns = new HuntTurns(investigation, hunt);
  try {
    const stop = await session.budgets.within({ setting: 'budget' }, () => turns.run());
    if (stop) session.notes.add(`model: its part of the hunt ended early: ${stop.message}`);
  } finally {
    investigation.close();
  }
  if (session.current.fault && session.canReset) await session.reset();
  if (session.budgets.actionsLeft > 0) await hunt.search();
}

class HuntTurns<State> {
  private readonly investigation: Investigation<State>;
  private readonly session: Session<State>;
  private readonly hunt: ModelHunt;
  private readonly ground: NewGround<State>;
  private readonly notes: string[] = [];
  private readonly deadline: number;
  private readonly routeEnds = new Set<Step<State>>();
  /** The suspicions and hints that the model has been shown. */
  private readonly shown = new Set<string>();
  private hasAsked = false;
  private wasDeclined = false;
  /** Whether its last plan played or looked at something. */
  private awaitsResults = false;
  private spells = 0;
  /** Where the model's last plan ended. The game is taken back there only if its next one needs that. */
  private position: Step<State>;

  constructor(investigation: Investigation<State>, hunt: ModelHunt) {
    this.investigation = investigation;
    this.session = investigation.session;
    this.hunt = hunt;
    this.ground = new NewGround(investigation);
    this.position = this.session.current;
    this.deadline = now() + this.session.budgets.msLeft * (1 - SEARCH_TIME.kept);
  }

  async run(): Promise<void> {
    const { session, investigation } = this;
    const { meter } = modelOf(session);
    const actions = session.budgets.actionsLeft;
    investigation.transcript.show(session.current);
    await this.followRoutes(actions * SEARCH_SHARE.routes);
    await this.search(actions * SEARCH_SHARE.first, SEARCH_TIME.spell);
    if (meter.callsLeft >= FEWEST_CALLS_FOR_RULES) await writeRules(session);
    let isEmpty = false;
    for (let useless = 0; !isEmpty && meter.callsLeft > 1 + Number(hasRuleToMend(session)) && this.actionsLeft > 0; ) {
      const round = await this.ask(this.actionsLeft);
      isEmpty = round.isEmpty;
      useless = round.moved ? 0 : useless + 1;
      if (round.moved) await this.search(actions * SEARCH_SHARE.between, SEARCH_TIME.spell);
      if (useless < USELESS_ROUNDS) continue;
      if (session.actionsBy.model || round.isValid) break;
      session.model.leadLost++;
      return void session.notes.add('model: its experiments could not be run, and the hunt went on without it');
    }
    await this.search(this.actionsLeft, SEARCH_TIME.last);
    if (meter.callsLeft > 1 && hasRuleToMend(session)) await reviewRules(session);
    if (this.hasNews()) await this.ask(0);
    // A report that was sent back may be put right, once.
    if (this.wasDeclined && meter.callsLeft > 0) await this.ask(0);
    for (const note of this.notes.slice(-1)) session.memory.notes.add(oneLine(note, 400));
  }

  /** Whether a closing call would have anything to judge. Rules from the docs have judged the search's steps. */
  private hasNews(): boolean {
    const { claims } = this.investigation;
    claims.foldRepeats();
    if (!this.hasAsked || this.wasDeclined || this.awaitsResults) return true;
    if (claims.unjudged().some(({ id }) => !this.shown.has(id))) return true;
    return !this.session.rules.results().some(({ stored }) => stored.doc) && this.ground.hasNews;
  }

  /** The hunt's own limit must not be met, or it would end the hunt before the model's last word. */
  private get actionsLeft(): number {
    return Math.max(0, Math.floor(this.session.budgets.actionsLeft) - 1);
  }

  private async ask(actionsLeft: number): Promise<{ moved: boolean; isValid: boolean; isEmpty: boolean }> {
    const { session, investigation, notes, deadline } = this;
    const { transcript, claims } = investigation;
    const client = modelOf(session);
    const lacking: Partial<Record<OperationName, boolean>> = {
      back: !session.canReset,
      restart: !session.canReset,
      reload: !session.canReload,
      screenshot: !session.supports('screenshot') || !client.takesImages,
      search: investigation.docs.isEmpty,
      rule: investigation.docs.sentences.length === 0,
    };
    const operations = (Object.keys(OPERATIONS) as OperationName[]).filter((name) => !lacking[name]);
    const seen = transcript.lines.filter((line): line is Step<State> => typeof line !== 'string');
    const newGround = this.ground.take(NEW_STEPS_SHOWN, seen);
    claims.foldRepeats();
    const hints = session.referee
      .standingUnasked()
      .filter(({ id, step, violation }) => !this.shown.has(id) && !step.violations.length && claims.mayShow(violation))
      .slice(-MOST_HINTS);
    for (const { id } of [...hints, ...claims.unjudged()]) this.shown.add(id);
    const round = {
      hints,
      title: this.hunt.title,
      step: this.position,
      routeEnds: [...this.routeEnds],
      operations,
      notes,
      newGround,
      callsLeft: client.meter.callsLeft,
      actionsLeft,
    };
    const prompt = (room: number) => huntPrompt(investigation, round, room);
    const answer = await requestPlan(session, { name: 'investigation', operations, prompt, deadline });
    transcript.lines = [...answer.problems];
    claims.markTold();
    investigation.images.length = 0;
    if (answer.notes) notes.push(oneLine(answer.notes, 2000));
    const taken = (): number => (session.actionsBy.model ?? 0) + (session.actionsBy.planner ?? 0);
    const [before, declined] = [taken(), claims.declined];
    const first = answer.plan.find((item) => typeof item === 'string' || !STATIONARY.includes(item.op));
    const resumes = first && session.canReset && (typeof first === 'string' || !['back', 'restart'].includes(first.op));
    const back = { op: 'back', step: transcript.numberOf(this.position) } as const;
    await investigation.run(resumes ? [back, ...answer.plan] : answer.plan, actionsLeft);
    if (first && actionsLeft > 0) this.position = session.current;
    const isValid = answer.problems.length === 0;
    this.hasAsked = true;
    this.wasDeclined = claims.declined > declined || !isValid;
    this.awaitsResults = answer.plan.some((item) => typeof item === 'string' || !JUDGING.includes(item.op));
    return { moved: taken() > before, isValid, isEmpty: !this.awaitsResults && isValid };
  }

  private async followRoutes(actions: number): Promise<void> {
    const { session, routeEnds } = this;
    const stop = session.onStep((step) => {
      this.ground.hear(step);
      if (step.before && !step.fault && !step.over) routeEnds.add(step).delete(step.before);
    });
    await session.budgets.within({ actions, setting: 'budget' }, this.hunt.followRoutes).finally(stop);
  }

  private async search(actions: number, shareOfTime: number): Promise<void> {
    const { session } = this;
    const allowed = Math.floor(Math.min(actions, this.actionsLeft));
    if (allowed < 1) return;
    if (session.canReset && session.offered().length === 0) await session.reset();
    const stop = session.onStep((step) => this.ground.hear(step));
    const limit = { actions: allowed, seconds: (session.budgets.msLeft / 1000) * shareOfTime, setting: 'budget' };
    // Each spell has a seed of its own, so that it does not repeat the last.
    const restore = session.amend({ seed: session.settings.seed + this.spells++ });
    await session.budgets
      .within(limit, () => this.hunt.search())
      .finally(restore)
      .finally(stop);
    if (!session.canReset) this.position = session.current;
  }
}
