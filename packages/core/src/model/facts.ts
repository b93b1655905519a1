import type { Session } from '../game/session.ts';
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

/** The model's part of a Run. */
export interface ModelFacts {
  /** The model that was named, if any. */
  model?: string;
  /** Absent if nothing needed the model. */
  modelUse?: ModelUse;
}

export interface ModelRecord extends Pick<ModelUse, 'leadLost' | 'analysis'> {
  client: ModelClient;
}

/** Kept apart from the client, so that a run with no model loads none of it. */
export const modelRecords = new WeakMap<object, ModelRecord>();

export function modelFacts<State>(session: Session<State>): ModelFacts {
  const model = session.settings.model.name;
  const record = modelRecords.get(session);
  if (!record) return { model };
  const { meter, retries, invalidAnswers, dialect } = record.client;
  const { cost, cachedTokens } = meter;
  const { leadLost, analysis } = record;
  return {
    model,
    modelUse: { cost, cachedTokens, retries, invalidAnswers, leadLost, adaptations: dialect.describe(), analysis },
  };
}
