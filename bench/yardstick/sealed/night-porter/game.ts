import type { Action, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import { type Facing, FLOORS, type Floor } from './levels.ts';

type Spot = { row: number; col: number };
type Detective = Spot & { facing: Facing };

interface Shift {
  floor: number;
  porter: Spot;
  trolleys: Spot[];
  tips: Spot[];
  detectives: Detective[];
  leverOn: boolean;
  moves: number;
  pocket: number;
}

export interface Hotel {
  screen: 'menu' | 'playing' | 'caught' | 'cleared';
  floors: Record<string, { title: string; unlocked: boolean; stars: number; bestMoves: number | null }>;
  shift: {
    floor: number;
    board: string[];
    porter: [number, number];
    detectives: Detective[];
    leverOn: boolean;
    platePressed: boolean;
    moves: number;
    pocket: number;
    undosLeft: number;
  } | null;
}

const STEPS: Record<Facing, Spot> = {
  up: { row: -1, col: 0 },
  down: { row: 1, col: 0 },
  left: { row: 0, col: -1 },
  right: { row: 0, col: 1 },
};
const OPPOSITE: Record<Facing, Facing> = { up: 'down', down: 'up', left: 'right', right: 'left' };
const ARROWS: Record<Facing, string> = { up: '^', down: 'v', left: '<', right: '>' };
const SIGHT = 2;
const UNDOS = 3;

const same = (one: Spot, other: Spot) => one.row === other.row && one.col === other.col;
const among = (spots: Spot[], spot: Spot) => spots.some((other) => same(other, spot));
const floorOf = (shift: Shift) => FLOORS[shift.floor - 1] as Floor;
const tileAt = (shift: Shift, { row, col }: Spot) => floorOf(shift).plan[row]?.[col] ?? '#';

function beside({ row, col }: Spot, facing: Facing): Spot {
  return { row: row + STEPS[facing].row, col: col + STEPS[facing].col };
}

function findAll(plan: string[], symbol: string): Spot[] {
  return plan.flatMap((line, row) => [...line].flatMap((tile, col) => (tile === symbol ? [{ row, col }] : [])));
}

function beginShift(floor: number): Shift {
  const { plan, detectives } = FLOORS[floor - 1] as Floor;
  return {
    floor,
    porter: findAll(plan, '@')[0] as Spot,
    trolleys: findAll(plan, 'T'),
    tips: findAll(plan, '$'),
    detectives: detectives.map((detective) => ({ ...detective })),
    leverOn: false,
    moves: 0,
    pocket: 0,
  };
}

function platePressed(shift: Shift): boolean {
  return [shift.porter, ...shift.trolleys].some((spot) => tileAt(shift, spot) === '_');
}

function isSolid(shift: Shift, spot: Spot): boolean {
  const tile = tileAt(shift, spot);
  if (tile === 'A') return !shift.leverOn;
  if (tile === 'Z') return shift.leverOn;
  if (tile === '=') return !platePressed(shift);
  return tile === '#';
}

function symbolAt(shift: Shift, spot: Spot): string {
  if (same(shift.porter, spot)) return '@';
  const detective = shift.detectives.find((one) => same(one, spot));
  if (detective) return ARROWS[detective.facing];
  if (among(shift.trolleys, spot)) return 'T';
  if (among(shift.tips, spot)) return '$';
  const tile = tileAt(shift, spot);
  if ('AZ='.includes(tile)) return isSolid(shift, spot) ? tile : '/';
  return '@T$'.includes(tile) ? '.' : tile;
}

function drawBoard(shift: Shift): string[] {
  return floorOf(shift).plan.map((line, row) => [...line].map((_, col) => symbolAt(shift, { row, col })).join(''));
}

function canStep(shift: Shift, facing: Facing): boolean {
  const target = beside(shift.porter, facing);
  if (isSolid(shift, target) || among(shift.detectives, target)) return false;
  if (!among(shift.trolleys, target)) return true;
  const beyond = beside(target, facing);
  if ('#AZ=aE'.includes(tileAt(shift, beyond))) return false;
  return !among([...shift.trolleys, ...shift.detectives, ...shift.tips], beyond);
}

function patrol(shift: Shift): void {
  for (const detective of shift.detectives) {
    const ahead = beside(detective, detective.facing);
    if (isSolid(shift, ahead) || among(shift.trolleys, ahead)) detective.facing = OPPOSITE[detective.facing];
    else Object.assign(detective, ahead);
  }
}

function isSpotted(shift: Shift): boolean {
  return shift.detectives.some((detective) => {
    let spot: Spot = detective;
    for (let distance = 0; distance <= SIGHT; distance++) {
      if (same(spot, shift.porter)) return true;
      spot = beside(spot, detective.facing);
      if (isSolid(shift, spot) || among(shift.trolleys, spot)) return false;
    }
    return false;
  });
}

export function createNightPorter(bugs: ReadonlySet<string> = new Set()): Engine<Hotel> {
  let screen: Hotel['screen'] = 'menu';
  let floors: Hotel['floors'] = {};
  let current: Shift | null = null;
  let history: Shift[] = [];
  let undosLeft = UNDOS;
  let dice = seededDice(0);

  function enter(floor: number): string {
    current = beginShift(floor);
    screen = 'playing';
    if (!bugs.has('history-outlives-shift')) history = [];
    undosLeft = UNDOS;
    return `Floor ${floor}: ${floorOf(current).title}. Par is ${floorOf(current).par} moves.`;
  }

  function restart(shift: Shift): string {
    const text = enter(shift.floor);
    if (current && bugs.has('restart-keeps-lever')) current.leverOn = shift.leverOn;
    return text;
  }

  function undo(shift: Shift): string {
    const earlier = history.pop() as Shift;
    if (bugs.has('undo-keeps-pocket')) earlier.pocket = shift.pocket;
    current = earlier;
    screen = 'playing';
    undosLeft--;
    return 'You take back a move.';
  }

  function clearFloor(shift: Shift): string {
    const { par, title } = floorOf(shift);
    const onTime = bugs.has('par-is-exclusive') ? shift.moves < par : shift.moves <= par;
    const stars = 1 + Number(onTime) + Number(shift.tips.length === 0);
    const record = floors[shift.floor];
    if (record) {
      record.stars = bugs.has('replay-overwrites-stars') ? stars : Math.max(record.stars, stars);
      record.bestMoves = Math.min(record.bestMoves ?? shift.moves, shift.moves);
    }
    const next = floors[shift.floor + 1];
    if (next) next.unlocked = true;
    screen = 'cleared';
    return `${title} cleared in ${shift.moves} moves, for ${stars} of 3 stars.`;
  }

  function step(shift: Shift, facing: Facing): string {
    const target = beside(shift.porter, facing);
    const trolley = shift.trolleys.find((one) => same(one, target));
    shift.porter = target;
    if (trolley) {
      Object.assign(trolley, beside(target, facing));
      return `You push the trolley ${facing}.`;
    }
    if (!among(shift.tips, target)) return `You tiptoe ${facing}.`;
    const coins = dice.between(2, 9);
    shift.tips = shift.tips.filter((tip) => !same(tip, target));
    shift.pocket += coins;
    return `You pocket a tip of ${coins} coins.`;
  }

  function takeMove(shift: Shift, action: Action): string {
    history = [...history, structuredClone(shift)].slice(-UNDOS);
    shift.moves++;
    let text = 'You hold your breath.';
    if (action.kind === 'step') text = step(shift, action.way as Facing);
    if (action.kind === 'pull') {
      shift.leverOn = !shift.leverOn;
      text = `The lever clunks ${shift.leverOn ? 'on' : 'off'}.`;
    }
    if (tileAt(shift, shift.porter) === 'E') return clearFloor(shift);
    if (!(action.kind === 'pull' && bugs.has('pull-freezes-detectives'))) patrol(shift);
    if (!isSpotted(shift)) return text;
    screen = 'caught';
    return `${text} The house detective has spotted you!`;
  }

  function options(): Action[] {
    if (!current) return FLOORS.map((_, index) => ({ kind: 'select', floor: index + 1 }));
    const list: Action[] = [];
    if (screen === 'playing') {
      for (const way of Object.keys(STEPS) as Facing[]) {
        if (canStep(current, way)) list.push({ kind: 'step', way });
      }
      if (tileAt(current, current.porter) === 'a') list.push({ kind: 'pull' });
      list.push({ kind: 'wait' });
    }
    if (screen === 'cleared' && current.floor < FLOORS.length) list.push({ kind: 'next' });
    if (screen !== 'cleared' && history.length > 0 && undosLeft > 0) list.push({ kind: 'undo' });
    return [...list, { kind: 'restart' }, { kind: 'menu' }];
  }

  function view(text: string, rejected = false): Observation<Hotel> {
    const shift: Hotel['shift'] = current && {
      floor: current.floor,
      board: drawBoard(current),
      porter: [current.porter.row, current.porter.col],
      detectives: current.detectives,
      leverOn: current.leverOn,
      platePressed: platePressed(current),
      moves: current.moves,
      pocket: current.pocket,
      undosLeft,
    };
    return { state: { screen, floors, shift }, actions: options(), text, rejected };
  }

  function showMenu(): Observation<Hotel> {
    screen = 'menu';
    current = null;
    return view('Hotel Somnus, after midnight. Choose a floor.');
  }

  return {
    reset({ seed, setup }) {
      const unlocked = (setup as { unlocked?: number } | undefined)?.unlocked ?? 1;
      dice = seededDice(seed);
      history = [];
      floors = {};
      for (const [index, { title }] of FLOORS.entries()) {
        floors[index + 1] = { title, unlocked: index < unlocked, stars: 0, bestMoves: null };
      }
      return showMenu();
    },
    act(action) {
      const listed = options().some((option) => Object.keys(option).every((key) => option[key] === action[key]));
      if (!listed) return view('You cannot do that now.', true);
      if (!current) {
        const floor = Number(action.floor);
        return floors[floor]?.unlocked ? view(enter(floor)) : view(`Floor ${floor} is still locked.`, true);
      }
      if (action.kind === 'menu') return showMenu();
      if (action.kind === 'next') return view(enter(current.floor + 1));
      if (action.kind === 'restart') return view(restart(current));
      if (action.kind === 'undo') return view(undo(current));
      return view(takeMove(current, action));
    },
  };
}
