import { TaskError } from '../game/errors.ts';
import type { Session } from '../game/session.ts';
import { type Step, stepsTo } from '../game/step.ts';
import { namedRouteFile, readRoute, writeRoute } from './file.ts';
import { recordAll } from './record.ts';

/** Stores a person's play, without what the game refused, as a route that a task can name in `routes.file`. */
export async function savePlayAsRoute<State>(
  session: Session<State>,
  last: Step<State>,
  path: string,
  goal?: string,
): Promise<string> {
  const file = namedRouteFile(session.settings.root, path);
  const played = stepsTo(last).filter((step) => !step.rejected || session.perception.meaningful(step).length > 0);
  if (played.length === 0) throw new TaskError('store', `${file.shownAs} was not written, as no move was made`);
  const old = readRoute(file);
  if (old?.edited) throw new TaskError('store', `${file.shownAs} was edited by hand, so it was not overwritten`);
  await writeRoute(session, file, goal, { steps: recordAll(session, played) }, old);
  return file.shownAs;
}
