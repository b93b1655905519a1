import type { Task } from 'gametask';
import { type Script, startModelServer } from '../tests/support/model-server.ts';
import { games } from './games.ts';
import {
  type Contestant,
  costs,
  gametask,
  isChosen,
  planner,
  type Result,
  random,
  shareOfTokens,
} from './model/contest.ts';
import { react } from './model/react.ts';
import { babbling, guessing, knowing, type Position } from './model/scripted.ts';
import { ACTIONS } from './players.ts';
import { printTable } from './table.ts';

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 1) }, (_, index) => index + 1);
const WITH_DOCS = 'ReAct';
const WITHOUT_DOCS = 'ReAct, no docs';
// ReAct needs a call for every step, so the default caps would end it early.
const UNCAPPED = { modelCalls: ACTIONS, tokens: 100_000_000 };

type Entry = [contestant: Contestant, standIn?: (position: Position) => Script, budget?: Task<unknown>['budget']];
type Trial = { task: Task<unknown> } & Partial<Pick<Position, 'example'>>;

const SKILLED: Record<string, Entry> = {
  'gametask, knows the whole way': [gametask, knowing(Number.POSITIVE_INFINITY)],
  'gametask, knows 10 actions ahead': [gametask, knowing(10)],
  'gametask, knows 5 actions ahead': [gametask, knowing(5)],
  [WITH_DOCS]: [react({ docs: true }), knowing(1), UNCAPPED],
  [WITHOUT_DOCS]: [react({ docs: false }), knowing(1), UNCAPPED],
};

const UNSKILLED: Record<string, Entry> = {
  'gametask, guesses': [gametask, guessing],
  'gametask, answers in prose': [gametask, babbling],
  planner: [planner],
  random: [random],
};

export default async function modelCost(): Promise<void> {
  console.log(`Seeds ${SEEDS.join(', ')}. The model is a scripted server, at four characters a token.\n`);
  for (const game of games) {
    // Without save and load every return is made of steps, so the stand-in always knows where the game is.
    const trials = game.tasks.map((task) => {
      const { goal, done, setup } = task;
      return { task: { game: game.define({ saves: false }), goal, done, setup }, example: { game, task } };
    });
    await compare(game.name, trials, { ...SKILLED, ...UNSKILLED });
  }
}

async function compare(title: string, trials: Trial[], entries: Record<string, Entry>): Promise<void> {
  if (!isChosen('BENCH_GAMES', title)) return;
  const results = new Map<string, Result[]>();
  for (const [name, entry] of Object.entries(entries).filter(([name]) => isChosen('BENCH_PLAYERS', name))) {
    const own: Result[] = [];
    for (const trial of trials) for (const seed of SEEDS) own.push(await contest(entry, trial, seed));
    results.set(name, own);
  }
  console.log(`${title}, ${trials.length} tasks:\n`);
  printTable(
    [...results].map(([player, own]) => ({
      player,
      ...costs(own),
      ...(results.has(WITH_DOCS) && {
        "share of ReAct's": shareOfTokens(own, results.get(WITH_DOCS)),
        "of ReAct's with no docs": shareOfTokens(own, results.get(WITHOUT_DOCS)),
      }),
    })),
  );
}

async function contest([contestant, standIn, caps]: Entry, { task, example }: Trial, seed: number): Promise<Result> {
  const position = { example, seed } as Position;
  const server = standIn && (await startModelServer(standIn(position)));
  const budget = { actions: ACTIONS, seconds: 3600, ...caps };
  try {
    return await contestant(
      { ...task, seed, model: server?.model, budget },
      { onStep: (step) => Object.assign(position, { step }) },
    );
  } finally {
    await server?.close();
  }
}
