import * as z from 'zod';
import { section } from '../../lib/schema.ts';

export const RULES_FILE = 'gametask.rules.json';

const price = z.number().nonnegative();

export const modelSettings = {
  model: section({
    /** No model is used until one is named. On Azure, the deployment's name. */
    name: z.string().min(1).optional(),
    /** In place of `OPENAI_BASE_URL`. */
    baseURL: z.url({ protocol: /^https?$/ }).optional(),
    /** In place of `OPENAI_API_KEY`. */
    apiKey: z.string().optional(),
    /** Azure OpenAI's versioned API. The key comes from `AZURE_OPENAI_API_KEY`. */
    azure: section({ endpoint: z.url({ protocol: /^https?$/ }), apiVersion: z.string().min(1) }).optional(),
    /** Chat completions, or OpenAI's Responses API. */
    api: z.enum(['chat', 'responses']).default('chat'),
    /** The longest silence of the server, before its answer or within it. A model may send nothing while it reasons. */
    timeout: z.int().positive().max(86_400_000).default(600_000),
    /** Further tries after a 429, a 5xx, a timeout or a broken response. */
    retries: z.int().nonnegative().max(20).default(3),
    /** The most that a prompt and its answer may take together. Lowered if the server's window proves smaller. */
    contextTokens: z.int().min(1024).default(96_000),
    /** For one answer, reasoning included. Raised when an answer is cut off. */
    outputTokens: z.int().min(64).default(32_000),
    /** The provider's own, unless it is set. Reasoning models refuse a low one, or loop at it. */
    temperature: z.number().nonnegative().optional(),
    /** Whether screenshots are sent. */
    images: z.boolean().default(true),
    /** Added to each request, such as `{ reasoning_effort: 'low' }`. */
    body: z.record(z.string(), z.json()).optional(),
    /** For a million tokens. */
    prices: section({ input: price, output: price, cachedInput: price.optional() }).optional(),
    /** Caps for all tasks and workers of one test run. */
    suite: section({ calls: z.int().nonnegative().optional(), tokens: z.int().nonnegative().optional() }).optional(),
    /** The least confidence at which the model's suspicions are reported. */
    confidence: z.number().min(0).max(1).default(0.7),
  }).prefault({}),
  /** The committed file of accepted rules. */
  rulesFile: z.string().min(1).default(RULES_FILE),
  /** The committed file of checks, which the first release had in place of rules. */
  checksFile: z.string().min(1).default('gametask.checks.json'),
};

/** Defaults that differ once a model is named. One that reasons can take minutes over an answer. */
export function defaultsForModel(layers: ({ model?: { name?: string } } | undefined)[]): {
  budget?: { seconds: number };
} {
  const isNamed = process.env.GAMETASK_MODEL || layers.some((layer) => layer?.model?.name);
  return isNamed ? { budget: { seconds: 3600 } } : {};
}

export type ModelSettings = z.output<typeof modelSettings.model>;
