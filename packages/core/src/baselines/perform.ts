import type { Action } from '../contract/game.ts';
import { type PlayerName, RESET, type Step } from '../contract/step.ts';
import { memoize } from '../lib/memoize.ts';
import { isGeneratedId } from '../perception/meaning.ts';
import { Bindings } from '../replay/bindings.ts';
import { identify } from '../replay/identity.ts';
import { Replayer } from '../replay/replay.ts';
import { asOffered, isOffered, sameAction } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import type { PlayMove, SessionFor, Start, StoredPlay } from './baseline.ts';
import { FactReader, type Noisy } from './fact-reader.ts';
import { MISSING, type StepFacts } from './facts.ts';

/** What came of one move. For one that was not on offer, `step` is where the game then stood. */
export class MoveOutcome<State> {
  readonly step: Step<State>;
  readonly taken: boolean;
  private readonly reader: FactReader<State> | undefined;
  private known: StepFacts | undefined;

  constructor(step: Step<State>, reader?: FactReader<State>) {
    this.step = step;
    this.reader = reader;
    this.taken = reader !== undefined;
  }

  get facts(): StepFacts {
    this.known ??= this.reader?.read(this.step) ?? new Map([[MISSING, 'yes']]);
    return this.known;
  }
}

/** `literal` and `aligned` have an outcome for each move, and the reset's comes first. */
export interface Performance<State> {
  session: Session<State>;
  literal: MoveOutcome<State>[];
  /** Where a fight was shorter or longer than it had been, its last blow stands at the recorded one's place. */
  aligned: MoveOutcome<State>[];
  /** Each step that was taken, with the extra blows. */
  all: MoveOutcome<State>[];
}

const MOST_EXTRA = 12;

/** Plays lists of moves from a reset. */
export class Performer<State> {
  readonly sessionFor: SessionFor<State>;
  private readonly readerFor: (session: Session<State>) => FactReader<State>;

  constructor(sessionFor: SessionFor<State>, noisy: Noisy) {
    this.sessionFor = sessionFor;
    this.readerFor = memoize(({ perception }: Session<State>) => new FactReader(perception, noisy));
  }

  /** A play as far as one of its steps, under its own seed or another. */
  again(
    play: StoredPlay,
    { seed = play.seed, upTo = play.steps.length, by = 'proof' as PlayerName } = {},
  ): Promise<Performance<State>> {
    const moves = play.steps.slice(1, upTo + 1).map(({ move }) => move);
    return this.perform({ setup: play.setup, seed }, moves, by);
  }

  async read(setup: Start['setup']): Promise<(step: Step<State>) => StepFacts> {
    const reader = this.readerFor(await this.sessionFor(setup));
    return (step) => reader.read(step);
  }

  async perform({ setup, seed }: Start, moves: readonly PlayMove[], by: PlayerName): Promise<Performance<State>> {
    const session = await this.sessionFor(setup);
    session.budgets.check();
    const reader = this.readerFor(session);
    const literal = [new MoveOutcome(await session.reset(by, seed), reader)];
    const aligned = [...literal];
    const all = [...literal];
    const replayer = new Replayer(session, { by });
    const bindings = new Bindings(session);
    const take = async (action: Action, { unlisted }: PlayMove): Promise<MoveOutcome<State>> => {
      const step = await replayer.take({ action, meaning: action, offered: !unlisted, forced: unlisted });
      if (!step) return new MoveOutcome(session.current);
      const outcome = new MoveOutcome(step, reader);
      all.push(outcome);
      return outcome;
    };
    for (const [index, move] of moves.entries()) {
      const action = asOffered(session, bindings.actionFor(move, session.current), session.current);
      let outcome = await take(action, move);
      literal.push(outcome);
      if (move.last && outcome.taken) {
        for (let extra = 0; extra < MOST_EXTRA && canRepeat(session, outcome); extra++)
          outcome = await take(action, move);
      } else if (move.last) {
        const earlier = lastBlow(moves, index, aligned);
        if (earlier > 0) [aligned[earlier], outcome] = [outcome, aligned[earlier] as MoveOutcome<State>];
      }
      aligned.push(outcome);
    }
    return { session, literal, aligned, all };
  }
}

/** The move that led to a step. */
export function playMoveOf<State>(session: Session<State>, step: Step<State>): PlayMove {
  const { action, before, unoffered } = step;
  if (!before) return { do: RESET };
  // Plain words are chosen by the game's author, and are the same in every game.
  const { kind: _, ...params } = action;
  const mayHoldId = Object.values(params).some(
    (value) => !/^[\p{L} ]*$/u.test(String(value)) || isGeneratedId(value, before.state),
  );
  const last = !unoffered && !session.perception.effects(step).moved && !isStillOffered(session, step);
  return {
    do: action,
    ...(mayHoldId && identify(session, action, before, unoffered)),
    unlisted: unoffered || undefined,
    last: last || undefined,
  };
}

function isStillOffered<State>(session: Session<State>, step: Step<State>): boolean {
  return !step.over && isOffered(session, step.action, step);
}

function canRepeat<State>(session: Session<State>, { step, taken }: MoveOutcome<State>): boolean {
  return taken && !step.rejected && !step.fault && isStillOffered(session, step);
}

/** Where the run of one action that ends at `index` was last taken, as an index of the outcomes, or 0. */
function lastBlow<State>(moves: readonly PlayMove[], index: number, outcomes: MoveOutcome<State>[]): number {
  const action = (moves[index] as PlayMove).do;
  for (let at = index; at > 0 && sameAction((moves[at - 1] as PlayMove).do, action); at--) {
    if (outcomes[at]?.taken) return at;
  }
  return 0;
}
