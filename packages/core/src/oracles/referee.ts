import { askUser } from '../game/errors.ts';
import { hashText } from '../game/hash.ts';
import type { Session } from '../game/session.ts';
import type { Step } from '../game/step.ts';
import type { Violation } from './oracle.ts';

export interface Sighting<State> {
  id: string;
  violation: Violation;
  step: Step<State>;
}

/** Puts every step before the oracles and keeps what they report. */
export class Referee<State> {
  readonly sightings = new Map<string, Sighting<State>>();
  private readonly session: Session<State>;

  constructor(session: Session<State>) {
    this.session = session;
  }

  judge(step: Step<State>): void {
    const { always = {}, ignoreErrors } = this.session.settings;
    const confirm = (kind: string, title: string, stack?: string): void =>
      this.report({ kind, status: 'confirmed', title, stack }, step);
    if (step.fault) {
      confirm(step.fault.kind, step.fault.message, step.fault.stack);
      return;
    }
    for (const line of step.errors) {
      const ignored = ignoreErrors.some((noise) =>
        typeof noise === 'string' ? line.includes(noise) : noise.test(line),
      );
      if (!ignored) confirm('crash', line);
    }
    for (const [name, rule] of Object.entries(always)) {
      if (!step.passive && !askUser(`always "${name}"`, () => rule(step.state, step))) confirm('rule', name);
    }
  }

  /** Also for what is noticed outside a step's oracles: a stall, a missed milestone, a model's suspicion. */
  report(violation: Violation, step: Step<State>): void {
    const id = `${violation.kind}-${hashText(violation.cause ?? violation.title).toString(36)}`;
    step.violations.push(violation);
    if (!this.sightings.has(id)) this.sightings.set(id, { id, violation, step });
  }
}
