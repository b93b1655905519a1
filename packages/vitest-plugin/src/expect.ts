import { type GameMatchers, matchers } from '@gametask/core/runner';
import { expect } from 'vitest';

declare module 'vitest' {
  // With no type parameters, this merges in both Vitest 4 and 5.
  interface Matchers extends GameMatchers {}
}

expect.extend(matchers);

export { expect };
