import type { Blame, MilestoneResult } from '../contract/run.ts';
import { splitPath } from '../lib/paths.ts';
import { oneLine } from '../lib/text.ts';
import { type Milestone, type Milestones, requirementText } from './file.ts';
import { heldIn, type Trace } from './trace.ts';

/** The game is at fault if it broke, let a milestone be skipped, or did not answer the right action as it used to. */
export function blame(
  accepted: Milestones,
  trace: Trace,
  result: MilestoneResult,
  hits: readonly (readonly number[])[],
): Blame {
  if (trace.trouble) return { on: 'game', evidence: trace.trouble };
  const missing = accepted.milestones.flatMap((milestone, index) =>
    result.milestones[index]?.step === undefined ? { milestone, index } : [],
  );
  const never = missing.filter(({ index }) => hits[index]?.length === 0);
  const [first] = never.length > 0 ? never : missing;
  if (!first) return blameForEnd(accepted, trace);
  const strange = Object.keys(first.milestone.when ?? {}).find((path) => isStrange(path, trace));
  if (strange && trace.completed)
    return { on: 'unknown', evidence: `the state never held ${strange}; it may be misspelt or renamed` };
  if (trace.completed || (accepted.end && result.endMatches)) {
    const how = never.length > 0 ? 'without' : 'out of order with';
    return { on: 'game', evidence: `the game let play reach the end ${how} "${first.milestone.name}"` };
  }
  // Only what was due next can have been tried fairly: the first one missing, and those that may come before it.
  const stageEnd = accepted.milestones.findIndex(({ anyOrder }, index) => index > first.index && !anyOrder);
  const stageStart = accepted.milestones.findLastIndex(({ anyOrder }, index) => index <= first.index && !anyOrder);
  const since = Math.max(0, ...result.milestones.slice(0, stageStart).map(({ step = 0 }) => step));
  const due = never.filter(({ index }) => stageEnd < 0 || index < stageEnd);
  const blames = (due.length > 0 ? due : [first]).map(({ milestone }) => blameFor(milestone, accepted, trace, since));
  return blames.find(({ on }) => on === 'game') ?? (blames[0] as Blame);
}

/** Whether the state has nothing that even begins like this path. */
function isStrange(path: string, { keys }: Trace): boolean {
  return keys !== undefined && !keys.has(splitPath(path)[0] ?? '');
}

function blameFor(
  { name, by, given = {}, tries = 1 }: Milestone,
  { start }: Milestones,
  trace: Trace,
  since: number,
): Blame {
  if (!by) return { on: 'unknown', evidence: `nothing says which action leads to "${name}"` };
  const ready = heldIn(trace, given, start).map((held, step) => held && step >= since);
  const steps = trace.moments.map((moment, step) => ({ ...moment, step }));
  const fair = steps.filter(({ label, step }) => by.includes(label) && ready[step - 1]);
  const accepted = fair.filter(({ rejected }) => !rejected);
  const last = fair.at(-1);
  const usual = `"${by.join('" or "')}"`;
  if (last?.rejected) {
    const said = last.text ? `: ${oneLine(last.text, 120)}` : '';
    return {
      on: 'game',
      evidence: `"${last.label}" used to lead to "${name}", and was refused at step ${last.step}${said}`,
    };
  }
  // A fight may take longer by chance.
  if (last && accepted.length >= (tries > 1 ? tries * 2 : 1)) {
    return {
      on: 'game',
      evidence: `"${last.label}" was taken at step ${last.step} as in the passing traces, and "${name}" did not follow`,
    };
  }
  if (last) return { on: 'agent', evidence: `it stopped after ${accepted.length} of about ${tries} tries of ${usual}` };
  const offers = steps
    .filter(({ step }) => ready[step])
    .flatMap(({ offered, step }) => ({ labels: offered?.(), step }));
  const [chance] = offers;
  if (chance?.labels && !offers.some(({ labels }) => by.some((label) => labels?.includes(label)))) {
    // With nothing known of where it works, the player may just have been in the wrong place; unless it was stuck.
    const witness = Object.keys(given).length > 0 ? chance : offers.find(({ labels }) => labels?.length === 0);
    return witness
      ? { on: 'game', evidence: `${usual} used to lead to "${name}", and was not on offer at step ${witness.step}` }
      : { on: 'agent', evidence: `it never got to where ${usual} is on offer` };
  }
  if (chance)
    return {
      on: 'agent',
      evidence: `from step ${chance.step} it could have tried ${usual} for "${name}", and never did`,
    };
  const needs = Object.entries(given).map(([path, condition]) => requirementText(path, condition));
  return { on: 'agent', evidence: `it never got to where ${usual} works: ${needs.join(', ')}` };
}

function blameForEnd({ end = {} }: Milestones, trace: Trace): Blame {
  const held = heldIn(trace, end).lastIndexOf(true);
  const undoing = held < 0 ? undefined : trace.moments[held + 1];
  if (undoing)
    return { on: 'agent', evidence: `the end was reached, and "${undoing.label}" undid it at step ${held + 1}` };
  return { on: 'unknown', evidence: 'every milestone was reached, but not the end' };
}
