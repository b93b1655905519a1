import type { Run } from '../contract/run.ts';
import { confirmedIn } from '../contract/run.ts';
import { clip, printable, withoutCommands } from '../lib/text.ts';

/** The stack frames of a call in the user's spec. */
export type Site = { stack?: string };

/** Where `called` is being called from. */
export function siteOf(called: (...args: never[]) => unknown): Site {
  const site: Site = {};
  Error.captureStackTrace(site, called);
  return site;
}

/** An error whose code frame is the user's spec, and whose cause is what the game or the user's function threw. */
export function failure(message: string, run: Run, site: Site | undefined): Error {
  const [bug] = confirmedIn(run);
  const origin = bug ? bug.stack : run.error?.stack;
  const error = new Error(message, origin ? { cause: thrownAs(origin) } : undefined);
  error.stack = [`Error: ${message}`, ...(site?.stack?.split('\n').slice(1) ?? [])].join('\n');
  return error;
}

const FRAME = /^\s+at /;

/** `text` is a stack in any language, or the end of a log. */
function thrownAs(text: string): Error {
  const lines = withoutCommands(clip(printable(text), 8000)).split('\n');
  const said = lines.filter((line) => !FRAME.test(line)).join('\n');
  const [, name = 'Error', message = ''] = said.match(/^(?:(\w*(?:Error|Exception)): )?(.*)$/s) ?? [];
  const frames = lines.filter((line) => FRAME.test(line));
  return Object.assign(new Error(message), { name, stack: [`${name}: ${message}`, ...frames].join('\n') });
}
