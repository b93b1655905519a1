import type { Session } from '../session/session.ts';
import type { ModelClient } from './client.ts';

/** How the model was used, beyond the calls and tokens in `usage`. */
export interface ModelUse {
  /** In the currency of `model.prices`, if they are set. */
  cost?: number;
  /** The input tokens that the provider read from its cache. */
  cachedTokens: number;
  retries: number;
  invalidAnswers: number;
  /** How often the planner took over from the model. */
  leadLost: number;
  /** What the server turned out not to take, such as `no temperature`. */
  adaptations: string[];
  /** What the model made of its last stall, which is only its claim. */
  analysis?: string;
}

/** A sentence of the docs. `suspected` is the model's opinion; `broken` means that an accepted check failed. */
export interface DocumentedRule {
  file: string;
  sentence: string;
  result: 'untested' | 'held' | 'suspected' | 'broken';
}

/** The model's part of a Run. */
export interface ModelFacts {
  /** The model that was named, if any. */
  model?: string;
  /** Absent if nothing needed the model. */
  modelUse?: ModelUse;
  /** For a hunt that a model led, or that has accepted checks. */
  documentedRules?: DocumentedRule[];
}

export interface ModelRecord extends Pick<ModelUse, 'leadLost' | 'analysis'> {
  client: ModelClient;
}

/** Kept apart from the client, so that a run with no model loads none of it. */
export const modelRecords = new WeakMap<object, ModelRecord>();

export const documentedRules = new WeakMap<object, DocumentedRule[]>();

export function modelFacts<State>(session: Session<State>): ModelFacts {
  const facts = { model: session.settings.model.name, documentedRules: documentedRules.get(session) };
  const record = modelRecords.get(session);
  if (!record) return facts;
  const { meter, retries, invalidAnswers, dialect } = record.client;
  const { cost, cachedTokens } = meter;
  const { leadLost, analysis } = record;
  return {
    ...facts,
    modelUse: { cost, cachedTokens, retries, invalidAnswers, leadLost, adaptations: dialect.describe(), analysis },
  };
}
