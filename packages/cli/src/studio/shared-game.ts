import { type Action, actionText, type Game, messageOf, type Observation } from '@gametask/core/base';
import type { State, Test } from '@gametask/world/studio/rules/blueprint';
import { allHold } from '@gametask/world/studio/rules/interpret';

export interface LogLine {
  action?: string;
  text: string;
  refused?: boolean;
}

const MOST_LINES = 200;

export const buttonLabel = (action: Action): string => actionText(action).replaceAll('_', ' ');

/** The one game of a server, and how it stands, so that a page that is opened later can show it. */
export class SharedGame {
  readonly game: Game<State>;
  now: Observation<State>;
  log: LogLine[] = [];
  /** The tasks that have been done since the reset, which a later move may not undo. */
  readonly done = new Set<number>();
  private readonly tasks: Test[][];

  constructor(inner: Game<State>, first: Observation<State>, tasks: Test[][]) {
    this.tasks = tasks;
    this.now = this.begin(first);
    this.game = {
      ...inner,
      reset: async (options) => this.begin(await inner.reset(options)),
      load: inner.load && (async (saved) => this.begin((await inner.load?.(saved)) as Observation<State>)),
      act: async (action) => {
        try {
          return this.note(await inner.act(action), buttonLabel(action));
        } catch (error) {
          this.log.push({ action: buttonLabel(action), text: `The game crashed: ${messageOf(error)}` });
          throw error;
        }
      },
    };
  }

  private begin(seen: Observation<State>): Observation<State> {
    this.log = [];
    this.done.clear();
    return this.note(seen);
  }

  private note(seen: Observation<State>, action?: string): Observation<State> {
    this.now = seen;
    this.log = [...this.log.slice(1 - MOST_LINES), { action, text: seen.text ?? '', refused: seen.rejected }];
    for (const [index, tests] of this.tasks.entries()) if (allHold(tests, seen.state)) this.done.add(index);
    return seen;
  }
}
