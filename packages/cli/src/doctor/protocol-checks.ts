// The conformance suite of the wire protocol. It asks what play seldom does, and what a new bridge often gets wrong.
import type { Wire } from '@gametask/core/base';
import { isRecord, isTaskError, messageOf, oneLine, TIMED_OUT, withDeadline } from '@gametask/core/base';
import type { Session } from '@gametask/core/engine';
import type { Result } from './game-checks.ts';

/** An answer, or the kind of error that it was: `unsupported` for -32601, `no-such-action` for -32602. */
type Answer = { result: unknown; kind?: undefined } | { kind: string; message: string };
type Ask = (method: string, params?: object) => Promise<Answer>;
/** Returns what is wrong, if anything. */
type Rule = (ask: Ask, session: Session<unknown>) => Promise<Result | undefined>;

const UNKNOWN = 'gametask-check';
const AWKWARD = 'ü 용사 😀 "\\';
const PNG = Buffer.from('\x89PNG', 'latin1').toString('base64').slice(0, 5);

const fail = (text: string): Result => ({ mark: 'fail', text });
const note = (text: string): Result => ({ mark: 'note', text });
const told = (answer: Answer): string =>
  answer.kind === undefined
    ? `the result ${oneLine(JSON.stringify(answer.result), 80)}`
    : `"${oneLine(answer.message, 120)}"`;
const isObservation = (answer: Answer): boolean =>
  answer.kind === undefined && isRecord(answer.result) && answer.result.state !== undefined;
const unlessUnsupported = (answer: Answer): Result | undefined =>
  answer.kind === 'unsupported' ? undefined : fail(`expected the error -32601, got ${told(answer)}`);

const RULES: Record<string, Rule> = {
  'an unknown method': async (ask) => unlessUnsupported(await ask(UNKNOWN)),

  async 'text in other scripts'(ask) {
    const method = `${UNKNOWN} ${AWKWARD}`;
    const answer = await ask(method);
    if (answer.kind !== 'unsupported') return unlessUnsupported(answer);
    // Our own part of the message names the method too. The game's may, as it read it.
    const echo = answer.message.replace(method, '');
    const garbled = echo.includes(`${UNKNOWN} `) && !echo.includes(AWKWARD.slice(0, -3));
    return garbled ? note(`it came back as ${told(answer)}: read and write UTF-8`) : undefined;
  },

  async 'a request of 80 KB'(ask) {
    const values = [null, true, -1.5e-7, 2 ** 53, [], {}, '\n\t\u0001'];
    return unlessUnsupported(await ask(UNKNOWN, { values, text: AWKWARD.repeat(4500) }));
  },

  async 'two requests at once'(ask) {
    const answers = await Promise.all([ask(UNKNOWN), ask(UNKNOWN)]);
    return answers.map(unlessUnsupported).find(Boolean);
  },

  async observe(ask) {
    const answer = await ask('observe');
    return isObservation(answer) || answer.kind === 'unsupported' ? undefined : fail(`it gave ${told(answer)}`);
  },

  async 'save and load'(ask, { canReset }) {
    const saved = await ask('save');
    if (saved.kind !== undefined) return saved.kind === 'unsupported' ? undefined : fail(`save gave ${told(saved)}`);
    if (saved.result === null || !canReset) return undefined;
    const loaded = await ask('load', { saved: saved.result });
    return isObservation(loaded) ? undefined : fail(`save works, but load gave ${told(loaded)}`);
  },

  async screenshot(ask) {
    const answer = await ask('screenshot');
    const isPng = answer.kind === undefined && isRecord(answer.result) && String(answer.result.png).startsWith(PNG);
    return isPng || answer.kind === 'unsupported' ? undefined : fail(`expected { png: base64 }, got ${told(answer)}`);
  },

  async 'an unknown action'(ask, session) {
    const action = { kind: UNKNOWN };
    if (!session.canReset || !session.allows(action)) return undefined;
    const answer = await ask('act', { action });
    if (answer.kind === 'no-such-action') return undefined;
    if (answer.kind !== undefined)
      return note(`it gave ${told(answer)}, so a route with a renamed action will look like a crash`);
    const isRefused = isRecord(answer.result) && answer.result.rejected === true;
    return isRefused ? undefined : note('it was not refused with the error -32602, or with rejected');
  },
};

/** Its requests pass the session by, so no other check can follow it. */
export async function checkProtocol(session: Session<unknown>, wire: Wire): Promise<Result> {
  const { actionTimeout } = session.settings;
  let isSilent = false;
  const ask: Ask = async (method, params) => {
    try {
      const result = await withDeadline(wire.call(method, params), actionTimeout);
      if (result !== TIMED_OUT) return { result };
      isSilent = true;
      return { kind: 'silence', message: `no answer within ${actionTimeout} ms (actionTimeout)` };
    } catch (error) {
      return { kind: isTaskError(error) ? error.kind : 'crash', message: messageOf(error) };
    }
  };
  const problems: Result[] = [];
  for (const [name, rule] of Object.entries(RULES)) {
    const problem = await rule(ask, session);
    if (problem) problems.push({ ...problem, text: `${name}: ${problem.text}` });
    // The rest would only say the same.
    if (isSilent || wire.isBroken()) break;
  }
  if (problems.length === 0)
    return { mark: 'ok', text: `all ${Object.keys(RULES).length} checks of the wire protocol pass` };
  const text = problems.map((problem) => problem.text).join('\n');
  return problems.some(({ mark }) => mark === 'fail') ? fail(text) : note(text);
}
