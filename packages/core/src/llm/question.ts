import type * as z from 'zod';

export interface Prompt {
  /** Instructions and whatever else stays the same between calls, so that providers can cache it. */
  system: string;
  /** Worked examples, sent as earlier turns. */
  examples?: readonly { user: string; answer: unknown }[];
  user: string;
  /** PNGs. They are left out for a server that takes none, unless the question `needsImages`. */
  images?: readonly Uint8Array[];
}

export interface Question<Value> {
  /** Names the schema in the request: letters, digits and underscores. */
  name: string;
  schema: z.ZodType<Value>;
  /** A function gets the number of tokens that there is room for, and is called again if that proves smaller. */
  prompt: Prompt | ((room: number) => Prompt);
  /** Turns reasonable variants of the answer into the schema's shape. Prose with no JSON in it comes as a string. */
  tidy?: (answer: unknown) => unknown;
  /** Whether the complete items of a cut-off answer will do, as the first steps of a plan do. */
  takesAStart?: boolean;
  /** The prompt itself shows the answer's shape, so the schema need not be spelt out beside it. */
  isShownInPrompt?: boolean;
  needsImages?: boolean;
  /** How often to ask again after an invalid answer. The default is once. */
  repairs?: number;
  /** A time on the real clock after which the answer is no longer wanted. */
  deadline?: number;
}

/** An answer that stays invalid is the caller's to fall back from, so it is no exception. */
export type Answer<Value> = { value: Value; problem?: undefined } | { value?: undefined; problem: string };
