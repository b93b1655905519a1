import type { Oracle } from '../../contract/oracle.ts';
import type { Settings } from '../../contract/settings/schema.ts';
import type { Step } from '../../contract/step.ts';
import { redact } from '../../lib/secrets.ts';

const TITLE_LENGTH = 200;
const MOST_FILES = 3;

/** An exception, a process that died, or a logged error that `ignoreErrors` does not cover. */
export const crash: Oracle = {
  name: 'crash',
  watch:
    ({ settings }) =>
    (step, report) => {
      if (step.fault?.kind === 'crash') {
        const { message, stack } = step.fault;
        const cause = `${gist(message, step)} ${topFunction(stack)}`;
        report({
          kind: 'crash',
          status: 'confirmed',
          title: `the game crashed: ${errorHeadline(message)}`,
          cause,
          observed: filesMissingAt(step),
          stack,
        });
      }
      for (const line of step.errors) {
        if (isIgnored(line, settings)) continue;
        const title = `the game logged an error: ${errorHeadline(line)}`;
        const stack = line.trim() === errorHeadline(line) ? undefined : line;
        report({
          kind: 'crash',
          status: 'confirmed',
          title,
          cause: gist(line, step),
          observed: filesMissingAt(step),
          stack,
        });
      }
    },
};

export function isIgnored(line: string, { ignoreErrors }: Pick<Settings<unknown>, 'ignoreErrors'>): boolean {
  return ignoreErrors.some((noise) => (typeof noise === 'string' ? line.includes(noise) : line.search(noise) >= 0));
}

/** A file that did not load is often why. */
function filesMissingAt({ rendered }: Step<unknown>): string | undefined {
  const files = rendered?.missing.slice(-MOST_FILES).map(({ address, reason }) => `${address} ${reason}`);
  return files?.length ? `before this, ${files.join(', and ')}` : undefined;
}

function errorHeadline(message: string): string {
  return (redact(message).trim().split('\n', 1)[0] ?? '').slice(0, TITLE_LENGTH).trim();
}

/** The message without what differs each time: numbers, ids, and whatever the action happened to name. */
function gist(message: string, { action: { kind: _, ...params } }: Step<unknown>): string {
  const named = new Set(Object.values(params));
  return errorHeadline(message).replace(/[\p{L}\d_-]+/gu, (word) => (named.has(word) || /\d/.test(word) ? '#' : word));
}

/** Without its file and line, which move with every edit. */
function topFunction(stack: string | undefined): string {
  return stack?.match(/^\s*at (?:async )?(?:\S+\.)?([\w$]+) /m)?.[1] ?? '';
}
