import { type Step, stepsTo } from '../contract/step.ts';
import { TaskError } from '../lib/errors.ts';
import { lineByLine, writeStored } from '../lib/stored-file.ts';
import type { Session } from '../session/session.ts';
import { namedRouteFile, routeData } from './file.ts';
import { record } from './record.ts';

/**
 * Stores a person's play, without what the game refused, as a route that a task can name in `routes.file`. It replaces
 * whatever is at `path`.
 */
export async function savePlayAsRoute<State>(
  session: Session<State>,
  last: Step<State>,
  path: string,
): Promise<string> {
  const file = namedRouteFile(session.settings.root, path);
  const played = stepsTo(last).filter((step) => !step.rejected || session.perception.meaningful(step).length > 0);
  if (played.length === 0) throw new TaskError('store', `${file.shownAs} was not written, as no move was made`);
  writeStored(file.path, lineByLine(routeData(session, file, undefined, { steps: record(session, played, true) })));
  return file.shownAs;
}
