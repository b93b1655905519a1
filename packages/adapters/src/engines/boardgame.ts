import type { Action, Connect, Json, Observation } from '@gametask/core/base';
import { ConsoleErrors, messageOf, seededRandom, TaskError } from '@gametask/core/base';

/** Other seats that never hand the turn back would loop where no deadline can reach. */
const REPLIES_IN_A_ROW = 10_000;

export interface BoardgameContext {
  currentPlayer: string;
  activePlayers: Record<string, string> | null;
  phase: string | null;
  turn: number;
  gameover?: Record<string, Json>;
}

export interface BoardgameState<G> {
  G: G;
  ctx: BoardgameContext;
}

interface Offer {
  move?: string;
  event?: string;
  args?: Json[];
  type?: string;
  payload?: { type: string; args?: Json[] };
}

export interface BoardgameOptions {
  /** A boardgame.io game with `ai.enumerate`, which lists the moves on offer. */
  game: object;
  /** 2 by default. */
  numPlayers?: number;
  /** The agent's seat, such as '0'; the others then move at random. By default, it plays every seat. */
  player?: string;
}

interface Match<G> extends BoardgameState<G> {
  transients?: { error?: { type: string } };
}

/** The part of boardgame.io/internal that is used, typed here so that users without it still compile. */
interface Engine<G> {
  InitializeGame(options: { game: object; numPlayers: number; setupData: Json | undefined }): Match<G>;
  CreateGameReducer(options: { game: object }): (match: Match<G>, action: object) => Match<G>;
}

/** Plays a boardgame.io game on its own reducer. `setup` is its `setupData`. */
export function boardgame<G>({ game, numPlayers = 2, player }: BoardgameOptions): Connect<BoardgameState<G>> {
  return async () => {
    const engine = await loadEngine<G>();
    const { ai } = (game ?? {}) as { ai?: { enumerate?(G: G, ctx: BoardgameContext, player: string): Offer[] } };
    if (typeof ai?.enumerate !== 'function') {
      throw new TaskError('settings', 'boardgame: game.ai.enumerate must list the moves on offer');
    }
    if (player !== undefined && !Array.from({ length: numPlayers }, (_, seat) => String(seat)).includes(player)) {
      throw new TaskError('settings', `boardgame: player must be a seat from '0' to '${numPlayers - 1}'`);
    }
    const reduce = engine.CreateGameReducer({ game: { ...game, disableUndo: true } });
    let match: Match<G>;
    /** Seeds the other seats' next moves, and is saved with the match. */
    let luck = 0;

    function seatsToMove(): string[] {
      const { gameover, activePlayers, currentPlayer } = match.ctx;
      return gameover !== undefined ? [] : activePlayers ? Object.keys(activePlayers) : [currentPlayer];
    }

    function offers(seat: string): Action[] {
      return (ai?.enumerate?.(match.G, match.ctx, seat) ?? []).map(({ move, event, args, type, payload }) => {
        const values = args ?? payload?.args ?? [];
        return {
          kind: String(move ?? event ?? payload?.type),
          ...(values.length > 0 && { args: values }),
          ...((event !== undefined || type === 'GAME_EVENT') && { event: true }),
          ...(seat !== (player ?? match.ctx.currentPlayer) && { player: seat }),
        };
      });
    }

    /** Returns the reason if the move is refused. */
    function apply({ kind, args = [], event, player: seat = player ?? match.ctx.currentPlayer }: Action) {
      const payload = { type: kind, args, playerID: seat };
      const { transients, ...next } = reduce(match, { type: event ? 'GAME_EVENT' : 'MAKE_MOVE', payload });
      // After a refusal the reducer's state still holds its plugins' functions, which no save could copy.
      if (!transients?.error) match = next;
      return transients?.error?.type;
    }

    function letOthersMove(): void {
      const random = seededRandom(luck++);
      for (let count = 0; player !== undefined; count++) {
        const choices = seatsToMove().flatMap((seat) => (seat === player ? [] : offers(seat)));
        const choice = choices[Math.floor(random() * choices.length)];
        if (!choice || (seatsToMove().includes(player) && offers(player).length > 0)) return;
        if (count === REPLIES_IN_A_ROW) {
          throw new TaskError('adapter', `boardgame: the other seats made ${count} moves and the turn never came back`);
        }
        ConsoleErrors.excusing(() => apply(choice));
      }
    }

    function observe(): Observation<BoardgameState<G>> {
      const actions = seatsToMove().flatMap((seat) => (player === undefined || seat === player ? offers(seat) : []));
      const { currentPlayer, activePlayers, phase, turn, gameover } = match.ctx;
      const ctx = { currentPlayer, activePlayers, phase, turn, gameover };
      return { state: { G: match.G, ctx }, actions, over: gameover !== undefined };
    }

    return {
      reset({ seed, setup }) {
        // As text, since boardgame.io takes a seed of 0 for none.
        const seeded = { ...game, disableUndo: true, seed: String(seed) };
        match = engine.InitializeGame({ game: seeded, numPlayers, setupData: setup });
        luck = seed;
        letOthersMove();
        return observe();
      },
      act(action) {
        const refusal = apply(action);
        if (refusal) return { ...observe(), rejected: true, text: refusal };
        letOthersMove();
        return observe();
      },
      save: () => ({ match, luck }) as unknown as Json,
      load(saved) {
        ({ match, luck } = saved as unknown as { match: Match<G>; luck: number });
        return observe();
      },
    };
  };
}

async function loadEngine<G>(): Promise<Engine<G>> {
  // The package has no exports map, and ES modules cannot import a folder.
  const file = 'boardgame.io/dist/cjs/internal.js';
  return import(file).catch((cause) => {
    throw new TaskError('adapter', `boardgame needs the package boardgame.io: ${messageOf(cause)}`, { cause });
  });
}
