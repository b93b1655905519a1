import { now } from '../../../lib/clock.ts';
import { oneLine } from '../../../lib/text.ts';
import { modelOf } from '../../../session/model-client.ts';
import type { Session } from '../../../session/session.ts';
import { actionList } from '../briefing.ts';
import { describeBroken, PlanFollower } from '../follow.ts';
import { designPrompt, designSchema, type Experiment, tidyDesign } from './design-prompt.ts';
import { type Hypothesis, tryHypothesis } from './hypothesis.ts';
import { type Rulebook, readRulebook } from './rulebook.ts';
import { Transcript } from './transcript.ts';

// The rest is for replays, and for the hunt that needs no model.
const SHARE_OF_ACTIONS = 0.5;
const DESIGN_SHARE_OF_TIME = 0.7;
const USELESS_ROUNDS = 2;
const KEPT_NOTES = 10;
const OUTPUT_TOKENS = 8192;
const OFFER_TOKENS = 200;

/** The model's part of a hunt: it turns the docs into experiments, and judges their results. It leaves a fresh game. */
export async function leadHunt<State>(session: Session<State>, title: string): Promise<void> {
  const designer = new Designer(session, title, await readRulebook(session));
  const stop = await session.budgets.within({ setting: 'budget' }, () => designer.run());
  if (stop) session.notes.add(`model: its part of the hunt ended early: ${stop.message}`);
  if (session.canReset) await session.reset();
}

class Designer<State> {
  private readonly session: Session<State>;
  private readonly title: string;
  private readonly rulebook: Rulebook;
  private readonly transcript: Transcript<State>;
  private actionsLeft: number;

  constructor(session: Session<State>, title: string, rulebook: Rulebook) {
    this.session = session;
    this.title = title;
    this.rulebook = rulebook;
    this.transcript = new Transcript(session);
    this.actionsLeft = Math.floor(session.budgets.actionsLeft * SHARE_OF_ACTIONS);
  }

  async run(): Promise<void> {
    const { session, title, rulebook, transcript } = this;
    const deadline = now() + session.budgets.msLeft * DESIGN_SHARE_OF_TIME;
    const notes: string[] = [];
    let mayCorrect = true;
    for (let useless = 0; useless < USELESS_ROUNDS; ) {
      // Results that no call is left to judge would be wasted.
      if (modelOf(session).meter.callsLeft === 1 && transcript.step(1)) this.actionsLeft = 0;
      const { actionsLeft } = this;
      const round = {
        title,
        rulebook,
        transcript,
        tested: rulebook.tested([]),
        notes: notes.slice(-KEPT_NOTES),
        actionsLeft,
      };
      const { value } = await modelOf(session).ask({
        name: 'experiments',
        schema: designSchema,
        prompt: (room) => designPrompt(session, round, room),
        tidy: tidyDesign,
        outputTokens: Math.max(OUTPUT_TOKENS, session.settings.model.outputTokens),
        takesAStart: true,
        repairs: 0,
        deadline,
      });
      if (value) {
        transcript.clearLines();
        if (value.notes) notes.push(value.notes.replace(/\s+/g, ' '));
        const understood = await this.judge(value.bugs);
        if (value.experiments.length === 0 || actionsLeft <= 0) {
          if (understood || !mayCorrect || modelOf(session).meter.callsLeft < 1) break;
          mayCorrect = false;
          continue;
        }
        for (const experiment of value.experiments) await this.conduct(experiment);
      }
      useless = this.actionsLeft < actionsLeft ? 0 : useless + 1;
      if (useless < USELESS_ROUNDS) continue;
      session.model.leadLost++;
      session.notes.add('model: its experiments could not be run, and the hunt went on without it');
    }
    for (const note of notes.slice(-1)) session.memory.notes.add(oneLine(note, 400));
  }

  /** False if code could not see what one of them claims. The model is then told why. */
  private async judge(hypotheses: readonly Hypothesis[]): Promise<boolean> {
    const { session, rulebook, transcript } = this;
    const left = session.current;
    let understood = true;
    for (const hypothesis of hypotheses) {
      const { upheld, problem } = await tryHypothesis(session, hypothesis, { transcript, rulebook });
      if (upheld) transcript.remark(`Reported: "${oneLine(hypothesis.title)}".`);
      if (problem) transcript.remark(`Not reported: "${oneLine(hypothesis.title)}", since ${oneLine(problem)}.`);
      understood &&= !problem;
    }
    // The next experiments were designed for the state that the model was shown.
    if (session.current !== left && !left.fault) await session.checkpoints.returnTo(left);
    return understood;
  }

  private async conduct({ rule: number, fresh, steps }: Experiment): Promise<void> {
    const { session, transcript } = this;
    const rule = this.rulebook.rule(number);
    const { fault, over, number: played } = session.current;
    const restart = session.canReset && played > 0 && (fresh || over || fault !== undefined);
    if (this.actionsLeft <= 0) return;
    if (restart) await session.reset('model');
    transcript.remark(
      `Experiment${rule ? ` on "[${number}] ${oneLine(rule.sentence)}"` : ''}${restart ? ', in a new game' : ''}`,
    );
    const follower = new PlanFollower(session, steps);
    for (;;) {
      const directive = follower.next(session.current);
      if ('surprise' in directive) {
        const offers = actionList(session, session.offered(), session.current, OFFER_TOKENS);
        transcript.remark(`Stopped: ${directive.surprise} On offer then: ${offers || 'nothing'}`);
      }
      if ('action' in directive && this.actionsLeft > 0) {
        this.actionsLeft--;
        follower.taking(directive.action);
        transcript.add(
          await session.step(directive.action, { by: 'model', reason: rule && `testing "${oneLine(rule.sentence)}"` }),
        );
        if (session.current.fault) return;
      } else if (!('outcome' in directive)) return;
      else if (directive.outcome.broken.length > 0)
        transcript.remark(`You ${describeBroken(session, directive.outcome)}.`);
      else if (rule && directive.outcome.expected.length > 0) {
        this.rulebook.record(rule, 'held');
      }
    }
  }
}
