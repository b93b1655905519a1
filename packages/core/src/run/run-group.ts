import type * as z from 'zod';
import type { GameDefinition } from '../contract/definition.ts';
import type { Json } from '../contract/game.ts';
import type { Host } from '../contract/host.ts';
import type { Run } from '../contract/run.ts';
import type { SettingsInput } from '../contract/settings/schema.ts';
import type { PlayerName } from '../contract/step.ts';
import { canonical } from '../lib/hash.ts';
import type { Session } from '../session/session.ts';
import { RunBuilder } from './run-builder.ts';

type GroupOptions<State> = SettingsInput<State> & { game: GameDefinition<State> };

/** One Run from a session for each setup, since a finding is proved and stored with its session's setup. */
export class RunGroup<State> {
  readonly title: string;
  private readonly builders: RunBuilder<State>[];
  private readonly sessions = new Map<string, Session<State>>();
  private readonly create: () => RunBuilder<State>;
  private readonly start: (builder: RunBuilder<State>, setup?: Json) => Promise<Session<State>>;
  private current: Session<State> | undefined;

  constructor(kind: Run['kind'], title: string, options: GroupOptions<State>, host: Host, own: z.ZodRawShape) {
    this.title = title;
    this.create = () => new RunBuilder(kind, title, options?.game);
    this.start = (builder, setup) => builder.open(setup === undefined ? options : { ...options, setup }, host, own);
    this.builders = [this.create()];
  }

  private get first(): RunBuilder<State> {
    return this.builders[0] as RunBuilder<State>;
  }

  /** The session of the settings' own setup. */
  async open(): Promise<Session<State>> {
    this.current = await this.start(this.first);
    this.sessions.set(canonical(this.current.settings.setup), this.current);
    return this.current;
  }

  /** Closes the game of any other session, since two may not be able to run at once. */
  readonly sessionFor = async (setup: Json | undefined): Promise<Session<State>> => {
    const [own] = this.sessions.values();
    const known = setup === undefined ? own : this.sessions.get(canonical(setup));
    if (known && known === this.current) return known;
    await this.leave();
    if (!known) this.builders.push(this.create());
    this.current = known ?? (await this.start(this.builders.at(-1) as RunBuilder<State>, setup));
    if (!known) this.sessions.set(canonical(setup), this.current);
    return this.current;
  };

  replaySavedRepros(): Promise<void> {
    return this.first.replaySavedRepros();
  }

  guard(phase: () => Promise<unknown>): Promise<void> {
    return this.first.guard(phase);
  }

  async finish(): Promise<Run> {
    if (this.builders.length > 1) await this.guard(() => this.leave());
    const runs: Run[] = [];
    for (const builder of this.builders) runs.push(await builder.finish());
    return runs.reduce(joined);
  }

  private async leave(): Promise<void> {
    await this.current?.settle();
    await this.current?.close();
  }
}

function joined(run: Run, other: Run): Run {
  const fresh = other.findings.filter(({ id }) => !run.findings.some((finding) => finding.id === id));
  const actionsBy = { ...run.actionsBy };
  for (const [player, count] of Object.entries(other.actionsBy) as [PlayerName, number][])
    actionsBy[player] = (actionsBy[player] ?? 0) + count;
  return {
    ...run,
    verdict: other.verdict === 'bug' || run.verdict === 'passed' ? other.verdict : run.verdict,
    error: run.error ?? other.error,
    findings: [...run.findings, ...fresh.map((finding) => ({ ...finding, setup: other.setup }))],
    usage: { ...run.usage, actions: run.usage.actions + other.usage.actions },
    actionsBy,
    notes: [...new Set([...run.notes, ...other.notes])],
    ms: Math.max(run.ms, other.ms),
  };
}
