import type { DocumentedRule, ModelUse } from '../contract/run.ts';
import type { Step } from '../contract/step.ts';
import type { ModelClient } from './client.ts';

/** How one run has used its model. It is apart from the client, so that a run with no model loads none of that. */
export class ModelRecord {
  client: ModelClient | undefined;
  leadLost = 0;
  analysis: string | undefined;
  /** The sentences that the model has reported as broken. */
  readonly documentedRules: DocumentedRule[] = [];
  /** Steps after which the model expected something else, which the judge looks into. */
  readonly surprises: { step: Step<unknown>; remark: string }[] = [];

  use(): ModelUse | undefined {
    const { client, leadLost, analysis } = this;
    if (!client) return undefined;
    const { meter, retries, invalidAnswers, dialect } = client;
    const { cost, cachedTokens } = meter;
    return { cost, cachedTokens, retries, invalidAnswers, leadLost, adaptations: dialect.describe(), analysis };
  }
}
