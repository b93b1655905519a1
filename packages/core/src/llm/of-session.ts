import type { Session } from '../session/session.ts';
import { ModelClient } from './client.ts';
import { type ModelRecord, modelRecords } from './facts.ts';

/** The session's client, which counts into its usage and keeps to its budget, deadline and abort signal. */
export function modelOf<State>(session: Session<State>): ModelClient {
  return recordOf(session).client;
}

/** What the Run will say of the model. */
export function recordOf<State>(session: Session<State>): ModelRecord {
  const known = modelRecords.get(session);
  if (known) return known;
  const client = new ModelClient(session.settings.model, {
    usage: session.usage,
    caps: () => session.settings.budget,
    outputDir: session.settings.outputDir,
    signal: session.host.signal,
    msLeft: () => session.budgets.msLeft,
  });
  const record = { client, leadLost: 0 };
  modelRecords.set(session, record);
  return record;
}
