import type { Session } from '../game/session.ts';
import { ModelClient } from './client.ts';
import { modelRecords } from './facts.ts';

/** The session's client, which counts into its usage and keeps to its budget, deadline and abort signal. */
export function modelOf<State>(session: Session<State>): ModelClient {
  const known = modelRecords.get(session);
  if (known) return known.client;
  const client = new ModelClient(session.settings.model, {
    usage: session.usage,
    caps: () => session.settings.budget,
    outputDir: session.settings.outputDir,
    signal: session.host.signal,
    msLeft: () => session.budgets.msLeft,
  });
  modelRecords.set(session, { client, leadLost: 0 });
  return client;
}
