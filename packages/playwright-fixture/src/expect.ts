import { type GameMatchers, matchers } from '@gametask/core/runner';
import { expect as base, type Expect, type MatcherReturnType } from '@playwright/test';

/** As `expect.extend` types them: each takes what was received, and answers at once or by a promise. */
type Extension = {
  [Name in keyof GameMatchers]: GameMatchers[Name] extends (...args: infer Args) => infer Result
    ? (
        received: unknown,
        ...args: Args
      ) => Result extends Promise<unknown> ? Promise<MatcherReturnType> : MatcherReturnType
    : never;
};

export const expect: Expect<Extension> = base.extend(matchers as unknown as Extension);
