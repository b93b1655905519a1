import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Files that mostly wait for installs, browsers and servers. */
const LONG = /tests\/packaging\/|examples\.test|fixture\.test/;

/** Starts the longest files first, which Vitest can only do once it has timed them on this machine. */
export class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => Number(!LONG.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}
