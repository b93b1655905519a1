import type { Step } from '@gametask/core/base';
import type { Session } from '@gametask/core/engine';

const WAIT = { kind: 'wait' };

/** In a game that moves by itself, every action seems to work. So the play is repeated with a wait for each input. */
export async function goesTheSameIdle(session: Session<unknown>, steps: Step<unknown>[]): Promise<boolean> {
  const isWait = ({ kind }: { kind: string }): boolean => kind === WAIT.kind;
  const mayWait = steps.every(({ before }) => before && session.offered(before).some(isWait));
  if (!session.canReset || !mayWait || steps.every(({ action }) => isWait(action))) return false;
  await session.reset();
  for (const { action, state } of steps) {
    const idle = await session.step(isWait(action) ? action : WAIT, { by: 'return' });
    if (idle.fault || JSON.stringify(idle.state) !== JSON.stringify(state)) return false;
  }
  return true;
}
