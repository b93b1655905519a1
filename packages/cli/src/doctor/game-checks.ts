import type { Json } from '@gametask/core/base';
import {
  actionText,
  type Change,
  clip,
  counted,
  duration,
  grouped,
  oneLine,
  type Step,
  snapshot,
} from '@gametask/core/base';
import type { Session } from '@gametask/core/engine';
import { describeState, Facts, Noise, Planner, readDocs, valueText } from '@gametask/core/engine';
import { goesTheSameIdle } from './idle.ts';

export interface Result {
  mark: 'ok' | 'note' | 'fail';
  text: string;
  /** No further check of the game could say anything. */
  fatal?: boolean;
}

export interface Patient {
  session: Session<unknown>;
  actions: number;
  /** The first play, from its reset. */
  played: Step<unknown>[];
}

export type Check = (patient: Patient) => Promise<Result>;

const SLOW_RESET_MS = 2000;
const SHOWN_TOKENS = 300;

const ok = (text: string): Result => ({ mark: 'ok', text });
const note = (text: string): Result => ({ mark: 'note', text });
const fail = (text: string, fatal = false): Result => ({ mark: 'fail', text, fatal });

async function shapes({ session, played }: Patient): Promise<Result> {
  const first = await session.reset();
  played.push(first);
  const offered = session.offered();
  if (offered.length === 0)
    return fail(`no action is on offer after a reset${first.over ? ': the game is over' : ''}`, true);
  const kinds = [...new Set(offered.map(({ kind }) => kind))].slice(0, 8).join(', ');
  const size = `${grouped(JSON.stringify(first.state).length)} characters of state`;
  const docs = counted((await readDocs(session)).length, 'doc');
  const summary = `${size}, ${counted(offered.length, 'action')} on offer (${oneLine(kinds)}), ${docs}`;
  return session.notes.size > 0 ? note([summary, ...session.notes].join('\n')) : ok(summary);
}

async function actions({ session, actions: count, played }: Patient): Promise<Result> {
  const planner = new Planner(session, undefined, true, false);
  while (played.length <= count && session.offered().length > 0) {
    const move = await planner.next(session.current);
    if (!('action' in move)) break;
    played.push(await session.step(move.action, move));
  }
  planner.stop();
  const bug = [...session.referee.sightings.values()].find(({ violation }) => violation.status === 'confirmed');
  if (bug) {
    const place =
      bug.step.number > 0 ? `at step ${bug.step.number}, ${oneLine(actionText(bug.step.action))}` : 'at the reset';
    return fail(`${bug.violation.kind} ${place}: ${oneLine(bug.violation.title)}`, session.current.fault !== undefined);
  }
  const steps = played.slice(1);
  if (steps.length === 0) return note('none was tried');
  const refused = steps.filter(({ rejected }) => rejected).length;
  const each = duration(steps.reduce((total, { ms }) => total + ms, 0) / steps.length);
  const summary = `${counted(steps.length, 'action')} tried, ${refused} refused, ${each} each`;
  if (refused === steps.length) return fail(`${summary}; the last answer was "${oneLine(session.current.text)}"`);
  const moved = steps.some(({ changes }) => changes.length > 0);
  if (moved && (await goesTheSameIdle(session, steps)))
    return note(
      `${summary}, but the inputs move nothing: waiting gives the same states\nAre the keys right, and is the game past its title screen?`,
    );
  return moved ? ok(summary) : note(`${summary}, but none changed the state: does it hold what the actions affect?`);
}

async function reset({ session }: Patient): Promise<Result> {
  if (!session.canReset) return note('declared impossible: no probes, no shrinking, and one test at a time');
  const { ms } = await session.reset();
  return ms < SLOW_RESET_MS ? ok(duration(ms)) : note(`${duration(ms)}, which probes and shrinking pay many times`);
}

/** With few kinds of action, all that ever changes can look like a clock. Only its name or the profile excuses it then. */
function noiseIn({ perception, game }: Session<unknown>, steps: Step<unknown>[]): Noise {
  const somethingMatters = steps.some((step) => perception.meaningful(step).length > 0);
  return somethingMatters ? perception.noise : new Noise(game.profile?.noise ?? []);
}

/** Plays the steps again from where the game is, which should be at the first. Stops at a difference that matters. */
async function retrace(
  { session, played }: Patient,
  steps: Step<unknown>[],
): Promise<{ real?: string; noise?: string }> {
  const told = ({ path, before, after }: Change, { number, action }: Step<unknown>): string =>
    `${path || 'the state'} was ${valueText(before, 30)} and then ${valueText(after, 30)}, ` +
    (number > 0 ? `after step ${number} (${oneLine(actionText(action), 60)})` : 'at the reset');
  const excused = noiseIn(session, played);
  const facts = new Facts(excused, () => false);
  let noise: string | undefined;
  for (const then of steps) {
    const action = session.perception.rebind(then, session.current);
    const now =
      then === steps[0] || session.current.fault ? session.current : await session.step(action, { by: 'return' });
    const { changes } = snapshot(now.state, then.state as Json);
    const real = changes.find(({ field }) => !excused.covers(field));
    if (real && facts.key(now.state) !== facts.key(then.state)) return { real: told(real, then) };
    if (changes[0]) noise ??= told(changes[0], then);
  }
  return { noise };
}

async function repeats(patient: Patient): Promise<Result> {
  const { session, played } = patient;
  if (!session.canReset) return note('not checked');
  const { real, noise } = await retrace(patient, played);
  if (real && session.game.reset === 'fresh') return note(`no, as declared, so routes are hints: ${real}`);
  if (real) return fail(`no: ${real}\nSeed it in reset, list it in profile.noise, or declare reset: 'fresh'.`);
  const same = `one seed gave the same game twice over ${counted(played.length - 1, 'action')}`;
  return noise ? note(`${same}, but for noise and ids\nfirst: ${noise}`) : ok(same);
}

async function saves(patient: Patient): Promise<Result> {
  const { session, played } = patient;
  if (!session.canReset) return note('not checked');
  const middle = played.length >> 1;
  await session.reset();
  const broke = (method: string): Result | undefined => {
    const { fault, number } = session.current;
    return fault && fail(`${fault.kind} in ${method}, after step ${number - 1}: ${oneLine(fault.message)}`);
  };
  if ((await session.save()) === undefined)
    return broke('save') ?? note('no save and load, so the agent goes back by reset and replay');
  const go = async (steps: Step<unknown>[]): Promise<Step<unknown>[]> => {
    const taken = [session.current];
    for (const step of steps) {
      if (session.current.over || session.current.fault) break;
      taken.push(await session.step(session.perception.rebind(step, session.current), { by: 'return' }));
    }
    return taken;
  };
  await go(played.slice(1, middle));
  if (session.current.fault) return note('not checked');
  const saved = await session.save();
  if (saved === undefined) return broke('save') ?? note(`the game could not save at step ${session.current.number}`);
  const after = await go(played.slice(Math.max(1, middle)));
  const at = after[0] as Step<unknown>;
  const loaded = await session.load(saved, at);
  if (!loaded && session.current.fault) return broke('load') as Result;
  const { real: unrestored } = await retrace(patient, [at]);
  if (!loaded || unrestored) return fail(`load does not restore the save${unrestored ? `: ${unrestored}` : ''}`);
  const { real, noise } = await retrace(patient, after);
  const same = 'load restores the state, and play goes on the same way from it';
  if (!real) return noise ? note(`${same}, but for noise and ids\nfirst: ${noise}`) : ok(same);
  const differs = `play goes another way after load: ${real}\nIs the random generator's state in the save?`;
  return session.game.reset === 'fresh' ? note(differs) : fail(differs);
}

async function perception({ session, played }: Patient): Promise<Result> {
  const changed = new Set(played.flatMap(({ changes }) => changes.map(({ field }) => field)));
  const noise = [...changed].filter((field) => session.perception.noise.covers(field));
  const left = noise.length > 0 ? `\nleft out as noise: ${oneLine(noise.join(', '), 300)}` : '';
  const lines = describeState(session, played[0] as Step<unknown>, SHOWN_TOKENS).split('\n');
  return ok(`what the agent sees at the start\n${lines.map((line) => clip(line, 100)).join('\n')}${left}`);
}

async function shortlist({ session }: Patient): Promise<Result> {
  if (session.canReset) await session.reset();
  const planner = new Planner(session, undefined, true, false);
  await planner.ready;
  const best = planner.rank(session.current).slice(0, session.settings.agent.shortlistSize);
  planner.stop();
  const labels = best.map((action) => oneLine(session.perception.label(action, session.current), 100));
  return ok(['what it would try first, with no goal', ...labels].join('\n'));
}

/** In order: each starts from where the one before it left the game. */
export const gameChecks: Record<string, Check> = { shapes, actions, reset, repeats, saves, perception, shortlist };
