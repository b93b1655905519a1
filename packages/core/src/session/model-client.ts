import { ModelClient } from '../llm/client.ts';
import type { Session } from './session.ts';

/** The run's client, which counts into the session's usage and keeps to its budget, deadline and abort signal. */
export function modelOf<State>(session: Session<State>): ModelClient {
  session.model.client ??= new ModelClient(session.settings.model, {
    usage: session.usage,
    caps: () => session.settings.budget,
    outputDir: session.settings.outputDir,
    signal: session.host.signal,
    msLeft: () => session.budgets.msLeft,
  });
  return session.model.client;
}
