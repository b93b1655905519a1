import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { collectSecrets } from './secrets.ts';

/** A folder, not yet made, that all workers of one run of the suite share. Undefined without our plugin or reporter. */
export function suiteFolder(): string | undefined {
  return process.env.GAMETASK_SUITE || undefined;
}

export interface SuiteRun {
  /** Lets this process redact the secrets that workers have marked so far. */
  learnSecrets(): void;
  /** Empties the folder when a run ends. */
  end(): void;
}

/** For the runner's main process, before it starts workers. */
export function beginSuite(): SuiteRun {
  const folder = join(tmpdir(), `gametask-${randomUUID()}`);
  process.env.GAMETASK_SUITE = folder;
  const learnSecrets = collectSecrets(join(folder, 'secrets'));
  return {
    learnSecrets,
    end() {
      learnSecrets();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
