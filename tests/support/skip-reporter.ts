import type { Reporter, TestCase, TestModule } from 'vitest/node';
import { missing, required } from './programs.ts';

/** Ends a run by naming the tests that lacked a program. Where all are required, it counts every other skip too. */
export const skipReporter: Reporter = {
  onTestRunEnd(modules) {
    const tests = modules.flatMap((module) => [...module.children.allTests()]);
    const lines = [...missing].flatMap(([tag, name]) => {
      const needy = tests.filter(({ tags }) => tags.includes(tag));
      if (needy.length === 0) return [];
      return [
        `${required ? 'Failed' : 'Skipped'} for want of ${name}:`,
        ...modules.flatMap((one) => named(one, needy)),
      ];
    });
    if (lines.length > 0)
      console.log([...lines, '', '`bash .ci/run` installs these and runs every test.', ''].join('\n'));
    if (!required) return;
    for (const module of modules) {
      const { length } = [...module.children.allTests('skipped')];
      if (length > 0) console.log(`Skipped in ${module.relativeModuleId}: ${length}`);
    }
  },
};

/** Those of the tests that are in this file, or just the file if that is all of its tests. */
function named(module: TestModule, tests: TestCase[]): string[] {
  const own = tests.filter((test) => test.module === module);
  const file = module.relativeModuleId;
  if (own.length > 1 && own.length === [...module.children.allTests()].length) return [`  ${file} (all ${own.length})`];
  return own.map(({ fullName }) => `  ${file} > ${fullName}`);
}
