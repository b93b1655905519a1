import { inspect } from 'node:util';
import type { Action, ActionPattern } from '../contract/game.ts';
import { FINDING_KINDS } from '../contract/oracle.ts';
import { isCompound, partsOf, withoutSeat } from '../contract/party.ts';
import type { Step } from '../contract/step.ts';
import { TaskError } from '../lib/errors.ts';
import { splitPath } from '../lib/paths.ts';
import { probablyMeant } from '../lib/spelling.ts';
import { reaches } from '../lib/validate.ts';
import { matches } from './forbid.ts';
import type { Session } from './session.ts';

const BUILT_IN_KINDS: string[] = [...FINDING_KINDS, 'milestone'];

/** Applies `forbid` and `mute`, and keeps track of the entries there and in `mayChange` that have matched nothing. */
export class Guards<State> {
  private readonly session: Session<State>;
  /** Whether each entry has matched. A scripted play may bring entries of its own. */
  private readonly forbidden = new Map<ActionPattern<State>, boolean>();
  private readonly unusedMutes: Set<string>;
  private readonly unseenKinds: Set<string>;
  private readonly unseenPaths: Map<string, string[]>;

  constructor(session: Session<State>) {
    const { mute, suspect, oracles = [], mayChange = {} } = session.settings;
    this.session = session;
    this.unusedMutes = new Set(mute.filter((kind) => !BUILT_IN_KINDS.includes(kind)));
    const templates = session.game.actions?.map((entry) => (typeof entry === 'string' ? entry : entry.kind)) ?? [];
    this.unseenKinds = new Set(Object.keys(mayChange).filter((kind) => kind !== '*' && !templates.includes(kind)));
    const paths = Object.values(mayChange).flat();
    this.unseenPaths = new Map(paths.map((path) => [path, splitPath(path.replace(/^!/, ''))]));
    // One that is like no built-in kind may be meant for the oracles of another game, with which it shares a config.
    for (const [setting, kinds] of oracles.length === 0 ? Object.entries({ mute, suspect }) : []) {
      for (const kind of kinds === 'all' ? [] : kinds.filter((kind) => !BUILT_IN_KINDS.includes(kind))) {
        const meant = probablyMeant(kind.toLowerCase(), BUILT_IN_KINDS);
        if (meant)
          throw new TaskError('settings', `${setting}: no finding has the kind "${kind}"; did you mean "${meant}"?`);
      }
    }
  }

  forbids(action: Action, at: Step<State>): boolean {
    const { settings, perception, party } = this.session;
    if (settings.forbid.length === 0) return false;
    // Reports show names in place of ids, so people forbid by either.
    const named = perception.meaning(action, at);
    // In a party, `go shop` forbids it to every seat.
    const worded = party ? [action, named, withoutSeat(action), withoutSeat(named)] : [...new Set([action, named])];
    let forbidden = isCompound(action) && partsOf(action).some((part) => this.forbids(part, at));
    for (const pattern of settings.forbid) {
      const forms = typeof pattern === 'function' ? [action] : worded;
      const matched = forms.some((form) => matches(pattern, form, at.state, 'forbid'));
      if (!this.forbidden.get(pattern)) this.forbidden.set(pattern, matched);
      forbidden ||= matched;
    }
    return forbidden;
  }

  mutes(kind: string): boolean {
    this.unusedMutes.delete(kind);
    return this.session.settings.mute.includes(kind);
  }

  hear(step: Step<State>): void {
    if (this.unseenKinds.size > 0)
      for (const { kind } of [step.action, ...(step.actions ?? [])]) this.unseenKinds.delete(kind);
    for (const [path, keys] of this.unseenPaths) if (reaches(step.state, keys)) this.unseenPaths.delete(path);
  }

  /** A note for each entry that has guarded nothing. */
  idle(): string[] {
    const patterns = [...this.forbidden].filter(([, matched]) => !matched);
    return [
      ...patterns.map(([pattern]) => `forbid: ${patternText(pattern)} matched no action in this run.`),
      ...[...this.unusedMutes].map((kind) => `mute: "${kind}" is no built-in kind, and no oracle reported it.`),
      ...[...this.unseenKinds].map((kind) => `mayChange: no action in this run had the kind "${kind}".`),
      ...[...this.unseenPaths.keys()].map((path) => `mayChange: "${path}" matched no path of the state in this run.`),
    ];
  }
}

function patternText(pattern: unknown): string {
  if (typeof pattern === 'string') return `"${pattern}"`;
  return typeof pattern === 'function' ? String(pattern) : inspect(pattern, { breakLength: Number.POSITIVE_INFINITY });
}
