import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding } from '../contract/finding.ts';
import type { Step } from '../contract/step.ts';
import { proveOne } from '../findings/conclude.ts';
import { REPRO_SUFFIX, reproText, savedRepros } from '../findings/repro-file.ts';
import { Triage } from '../findings/triage.ts';
import { TaskError } from '../lib/errors.ts';
import { canonical } from '../lib/hash.ts';
import { redactJson } from '../lib/secrets.ts';
import { writeStored } from '../lib/stored-file.ts';
import { slug } from '../lib/text.ts';
import { pathFrom } from '../lib/text-file.ts';
import { estimateTokens } from '../lib/tokens.ts';
import { readDocs } from '../perception/docs.ts';
import { sections } from '../players/model/briefing.ts';
import { Investigation } from '../players/model/investigation.ts';
import type { Operation } from '../players/model/operations.ts';
import { PromptDocs } from '../players/model/prompt-docs.ts';
import { adoptEarlierProposals } from '../players/model/rule-writing/write.ts';
import { scout } from '../players/model/scout.ts';
import { gameSays, type NumberedStep } from '../players/model/transcript.ts';
import { ruleId } from '../rules/file.ts';
import { saveProposedRules } from '../session/rule-results.ts';
import type { Session } from '../session/session.ts';

/** All that another process needs to go on: the numbered steps, and the one that the game is at. */
export interface WorkbenchPosition {
  steps: NumberedStep[];
  at: number;
  /** Suspicions that only show another finding's bug again, each with that finding. */
  duplicates?: [string, string][];
}

export interface WorkbenchAnswer {
  text: string;
  images: Uint8Array[];
  /** Those that are new, with their repros written. */
  findings: Finding[];
}

const ANSWER_TOKENS = { steps: 2400, state: 1200, offers: 300 };
const SCOUT_SECONDS = 2;

/** An investigation that someone outside leads, a call at a time: a coding agent, or a person at the command line. */
export class Workbench<State> {
  readonly session: Session<State>;
  private readonly investigation: Investigation<State>;
  private readonly triage: Triage;

  /** Takes a session that has not been reset. */
  static async open<State>(
    session: Session<State>,
    sources: string[],
    position?: WorkbenchPosition,
  ): Promise<Workbench<State>> {
    const docs = await readDocs(session);
    session.referee.docs = docs;
    const { fault } = await session.reset('model');
    if (fault) throw new TaskError('adapter', `the game crashed as it started: ${fault.message}`);
    await adoptEarlierProposals(session);
    const options = { docs: new PromptDocs(docs, await readDocs(session, sources, 'sources')) };
    const investigation = await Investigation.open(session, options);
    const { transcript } = investigation;
    for (const record of position?.steps ?? []) transcript.add(record);
    transcript.numberOf(session.current);
    await scout(investigation, SCOUT_SECONDS);
    if (position && session.canReset) {
      const step = await investigation.locate(position.at);
      if (step) await investigation.returnTo(step);
      if (!step || step.fault) investigation.say(`The game no longer plays as far as #${position.at}.`);
      if (session.current.fault && session.current.before) await investigation.returnTo(session.current);
    }
    return new Workbench(investigation, position?.duplicates);
  }

  private constructor(investigation: Investigation<State>, duplicates: [string, string][] = []) {
    this.investigation = investigation;
    this.session = investigation.session;
    this.triage = new Triage(this.session.settings, this.session.game.name);
    const { claims } = investigation;
    claims.earlier = (id) => this.session.referee.isRuledOn(id) || this.savedAs(id).length > 0;
    // Once a finding is mended, its duplicate stands for itself again.
    for (const [duplicate, original] of duplicates) if (claims.earlier(original)) claims.fold(duplicate, original);
  }

  get position(): WorkbenchPosition {
    const { transcript, claims } = this.investigation;
    return {
      at: transcript.numberOf(this.session.current),
      steps: transcript.records,
      duplicates: [...claims.duplicates],
    };
  }

  /** With no operations, it describes the game as it stands. */
  async run(operations: readonly Operation[]): Promise<WorkbenchAnswer> {
    const { session, investigation } = this;
    const { transcript, catalog, writer } = investigation;
    const from = session.current;
    await investigation.run(
      operations.filter((operation) => !this.withdrawsSaved(operation)),
      session.settings.budget.actions,
    );
    const findings = await this.saveFindings();
    saveProposedRules(session);
    const step = session.current;
    const describes = operations.length === 0;
    const steps = transcript.text(ANSWER_TOKENS.steps);
    const showsOffers = describes || !this.tellsOffers(from, steps);
    const place = sections({
      [`State at #${transcript.numberOf(step)}`]: describes && writer.state(step, ANSWER_TOKENS.state),
      'Game says': describes && gameSays(step, ANSWER_TOKENS.offers),
      [`On offer at #${transcript.numberOf(step)}`]:
        showsOffers && (catalog.list(session.offered(), step, ANSWER_TOKENS.offers) || 'nothing'),
      'Offered elsewhere': describes && catalog.elsewhere(step, ANSWER_TOKENS.offers),
    });
    const text = [steps, place].filter(Boolean).join('\n');
    transcript.lines = [];
    investigation.claims.markTold();
    return { text, images: investigation.images.splice(0), findings };
  }

  /** Whether the offers are as they were, or the steps that are shown lead here and say how each changed them. */
  private tellsOffers(from: Step<State>, shown: string): boolean {
    const { session } = this;
    const { transcript } = this.investigation;
    if (canonical(session.offered(from)) === canonical(session.offered())) return true;
    let at: number | undefined = transcript.numberOf(from);
    for (const line of transcript.lines)
      if (typeof line !== 'string')
        at =
          line.actions && line.before && transcript.numberOf(line.before) === at
            ? transcript.numberOf(line)
            : undefined;
    // The early steps of a longer answer may be in brief.
    return at === transcript.numberOf(session.current) && estimateTokens(shown) < ANSWER_TOKENS.steps / 2;
  }

  /** Takes back the repros of an amended suspicion. True if only an earlier process saw it, so that nothing is left to do. */
  private withdrawsSaved(operation: Operation): boolean {
    if (typeof operation === 'string' || operation.op !== 'amend') return false;
    const { id, withdraw, sameAs } = operation;
    const { investigation } = this;
    const { claims } = investigation;
    const { referee, rules } = this.session;
    const seen = referee.standing().find((own) => own.id === id);
    if (seen?.violation.status === 'confirmed' || (!seen && !withdraw && !sameAs)) return false;
    const saved = this.savedAs(id);
    const isConfirmed = saved.some(({ repro }) => repro.finding.status === 'confirmed');
    const stays = isConfirmed || (!!sameAs && (sameAs === id || !claims.earlier(sameAs)));
    for (const { file } of stays ? [] : saved) rmSync(file);
    if (seen || saved.length === 0) return false;
    if (stays)
      investigation.say(
        isConfirmed ? `${id} is confirmed, and stays.` : `${id} stays, since ${sameAs} is no other finding.`,
      );
    else if (sameAs) {
      claims.fold(id, sameAs);
      investigation.say(`${id} counts as ${sameAs}, and any rule behind it is kept.`);
    } else {
      for (const { repro } of saved) {
        const behind =
          repro.rule ?? rules.results().find(({ stored }) => claims.conditionOf(stored) === repro.expect)?.stored;
        if (behind) rules.withdraw(ruleId(behind));
      }
      claims.release(id);
      investigation.say(`${id} is withdrawn.`);
    }
    return true;
  }

  private savedAs(id: string): ReturnType<typeof savedRepros> {
    const { settings, game } = this.session;
    return savedRepros(settings.outputDir).filter(
      ({ repro }) => repro.finding.id === id && repro.game.name === game.name,
    );
  }

  private async saveFindings(): Promise<Finding[]> {
    const { session, triage } = this;
    const left = session.current;
    const findings: Finding[] = [];
    // Once its rule is accepted, a duplicate is a confirmed finding of its own.
    for (const id of this.investigation.claims.duplicates.keys())
      for (const { file, repro } of existsSync(this.fileOf(id)) ? this.savedAs(id) : [])
        if (repro.finding.status === 'suspected') rmSync(file);
    for (const sighting of session.referee.standing()) {
      const file = this.fileOf(sighting.id);
      if (triage.settles(sighting.id) || existsSync(file)) continue;
      const { finding, repro } = await proveOne(session, sighting);
      writeStored(file, reproText(redactJson(repro)), { fsync: false });
      findings.push({ ...finding, reproFile: pathFrom(session.settings.root, file) });
    }
    if (session.canReset) await this.investigation.returnTo(left);
    return findings;
  }

  private fileOf(id: string): string {
    const { settings, game } = this.session;
    return join(settings.outputDir, 'reports', `investigation-${slug(game.name)}`, slug(id) + REPRO_SUFFIX);
  }
}
