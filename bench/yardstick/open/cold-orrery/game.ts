import type { Action, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';

type Screen = 'hall' | 'furnace' | 'desk' | 'orrery' | 'door' | 'menu' | 'startOver';
type Valve = 'shut' | 'dynamo' | 'vent';

interface Room {
  flame: number;
  valve: Valve;
  heat: number;
  steam: number;
  charge: number;
  plugBlown: boolean;
  drawer: 'frozen' | 'thawed' | 'open';
  fuse: 'drawer' | 'pocket' | 'fitted';
  sun: number;
  moon: number;
  comet: number;
  hasKey: boolean;
  escaped: boolean;
  moves: number;
}

export interface View extends Room {
  screen: Screen;
  chart: string | null;
  undoSteps: number;
  hintsLeft: number;
  scale: 'C' | 'F';
}

type Outcome = { text: string; refused?: boolean };

const STATIONS = ['furnace', 'desk', 'orrery', 'door'] as const;
const VALVES: Valve[] = ['shut', 'dynamo', 'vent'];
const RINGS = ['sun', 'moon', 'comet'] as const;
const HEAT_BY_FLAME = [-15, 0, 5, 15];
const COLDEST = -30;
const HOTTEST = 60;
const MOST_STEAM = 9;
const MOST_CHARGE = 8;
const HOUSES = 6;
const UNDO_DEPTH = 10;

const refuse = (text: string): Outcome => ({ text, refused: true });
const wrap = (house: number) => ((house - 1 + HOUSES) % HOUSES) + 1;

function coldRoom(): Room {
  return {
    flame: 1,
    valve: 'shut',
    heat: -15,
    steam: 0,
    charge: 0,
    plugBlown: false,
    drawer: 'frozen',
    fuse: 'drawer',
    sun: 1,
    moon: 1,
    comet: 1,
    hasKey: false,
    escaped: false,
    moves: 0,
  };
}

export function createColdOrrery(bugs: ReadonlySet<string> = new Set()): Engine<View> {
  let room = coldRoom();
  let history: Room[] = [];
  let screen: Screen = 'hall';
  let behindMenu: Screen = 'hall';
  let sky = { sun: 1, moon: 1, comet: 1 };
  let hintsLeft = 3;
  let scale: View['scale'] = 'C';

  const chart = () => `sun ${sky.sun}, moon ${sky.moon}, comet ${sky.comet}`;

  function gauges() {
    const offset = bugs.has('fahrenheitWithoutOffset') ? 0 : 32;
    const degrees = scale === 'C' ? room.heat : (room.heat * 9) / 5 + offset;
    return `Heat ${degrees}°${scale}, steam ${room.steam}, charge ${room.charge}.`;
  }

  function describe(): string {
    switch (screen) {
      case 'hall':
        return 'The observatory holds a furnace, a desk, an orrery and an iron door.';
      case 'furnace':
        return `The flame is at ${room.flame} and the valve at ${room.valve}. ${gauges()}`;
      case 'desk':
        return room.drawer === 'open' ? `The chart reads: ${chart()}.` : `The drawer is ${room.drawer}.`;
      case 'orrery':
        return `The rings show sun ${room.sun}, moon ${room.moon}, comet ${room.comet}.`;
      case 'door':
        return 'A plate reads: "A key, a frost, and four to six of steam."';
      case 'menu':
        return 'Paused.';
      case 'startOver':
        return 'Start the room over?';
    }
  }

  function controls(): Action[] {
    const list: Action[] = [];
    if (screen === 'furnace') {
      for (const to of HEAT_BY_FLAME.keys()) if (to !== room.flame) list.push({ kind: 'set', dial: 'flame', to });
      for (const to of VALVES) if (to !== room.valve) list.push({ kind: 'set', dial: 'valve', to });
      list.push({ kind: 'pump' });
      if (room.plugBlown) list.push({ kind: 'reseat' });
    } else if (screen === 'desk') {
      if (room.drawer !== 'open') list.push({ kind: 'openDrawer' });
      else if (room.fuse === 'drawer') list.push({ kind: 'takeFuse' });
    } else if (screen === 'orrery' && !room.hasKey) {
      if (room.fuse === 'pocket') list.push({ kind: 'fitFuse' });
      for (const ring of RINGS) list.push({ kind: 'turn', ring, by: 1 }, { kind: 'turn', ring, by: -1 });
      list.push({ kind: 'chime' });
    } else if (screen === 'door') {
      list.push({ kind: 'unlock' });
    }
    return list;
  }

  function offers(): Action[] {
    if (room.escaped) return [];
    if (screen === 'startOver') return [{ kind: 'yes' }, { kind: 'no' }];
    if (screen === 'menu') return ['resume', 'hint', 'switchScale', 'startOver'].map((kind) => ({ kind }));
    const ways: Action[] = screen === 'hall' ? STATIONS.map((at) => ({ kind: 'look', at })) : [{ kind: 'back' }];
    return [...controls(), ...ways, { kind: 'undo' }, { kind: 'menu' }];
  }

  function boil() {
    if (room.heat >= 40) room.steam += 3;
    else if (room.heat >= 20) room.steam += 2;
    else if (room.heat <= 0) room.steam = Math.max(0, room.steam - 1);
  }

  function runValve() {
    if (room.valve === 'vent') {
      room.steam = bugs.has('ventBelowZero') ? room.steam - 4 : Math.max(0, room.steam - 4);
    } else if (room.valve === 'dynamo') {
      const drawn = Math.max(0, Math.min(3, room.steam, MOST_CHARGE - room.charge));
      room.steam -= drawn;
      room.charge += drawn;
    }
  }

  function pump(): Outcome {
    if (room.plugBlown) return refuse('The bellows only wheeze while the safety plug is out.');
    const notes = ['The bellows heave.'];
    room.heat = Math.max(COLDEST, Math.min(HOTTEST, room.heat + (HEAT_BY_FLAME[room.flame] ?? 0)));
    boil();
    const beforeValve = room.steam;
    runValve();
    if ((bugs.has('plugBlowsBeforeValve') ? beforeValve : room.steam) > MOST_STEAM) {
      room.plugBlown = true;
      room.steam = 0;
      notes.push('The safety plug blows out!');
    }
    if (room.drawer === 'frozen' && room.heat >= 20) {
      room.drawer = 'thawed';
      notes.push('Ice slides off the desk.');
    }
    return { text: `${notes.join(' ')} ${gauges()}` };
  }

  function turn(ring: (typeof RINGS)[number], by: number): Outcome {
    if (room.fuse !== 'fitted') return refuse('The orrery has no fuse.');
    if (room.charge === 0) return refuse('The battery is flat.');
    room.charge--;
    room[ring] = wrap(room[ring] + by);
    if (ring === 'sun') room.moon = wrap(room.moon + by);
    if (ring === 'moon') room.comet = bugs.has('draggedCometDoesNotWrap') ? room.comet - by : wrap(room.comet - by);
    return { text: describe() };
  }

  function unlock(): Outcome {
    if (!room.hasKey) return refuse('You have no key.');
    if (room.heat > 0) return refuse('The warm door is swollen in its frame.');
    if (room.steam < 4) return refuse('There is too little steam to lift the bar.');
    if (room.steam > 6) return refuse('So much steam jams the bar.');
    room.escaped = true;
    return { text: `The door swings open on the snow. You are out in ${room.moves + 1} moves.` };
  }

  function operate(action: Action): Outcome {
    switch (action.kind) {
      case 'set':
        if (action.dial === 'flame') room.flame = Number(action.to);
        else room.valve = action.to as Valve;
        return { text: describe() };
      case 'pump':
        return pump();
      case 'reseat':
        room.plugBlown = false;
        return { text: 'You hammer the safety plug home.' };
      case 'openDrawer':
        if (room.drawer === 'frozen') return refuse('The drawer is frozen shut.');
        room.drawer = 'open';
        return { text: `Inside lie a fuse and a star chart. ${describe()}` };
      case 'takeFuse':
        room.fuse = 'pocket';
        return { text: 'You pocket the fuse.' };
      case 'fitFuse':
        room.fuse = 'fitted';
        return { text: 'The fuse clicks into the orrery.' };
      case 'turn':
        return turn(action.ring as (typeof RINGS)[number], Number(action.by));
      case 'chime':
        if (RINGS.some((ring) => room[ring] !== sky[ring])) return refuse('The bell gives a dull clank.');
        room.hasKey = true;
        return { text: 'The bell rings, and a key drops out of the sun.' };
      default:
        return unlock();
    }
  }

  function makeMove(action: Action): Outcome {
    const before = { ...room };
    const outcome = operate(action);
    if (outcome.refused) return outcome;
    room.moves++;
    history = [...history, before].slice(-UNDO_DEPTH);
    return outcome;
  }

  function undo(): Outcome {
    const before = history.pop();
    if (!before) return refuse('There is nothing to undo.');
    room = bugs.has('undoForgetsCharge') ? { ...before, charge: room.charge } : before;
    return { text: `You take back a move. ${gauges()}` };
  }

  function hint(): Outcome {
    if (hintsLeft === 0) return refuse('You have no hints left.');
    hintsLeft--;
    if (room.drawer === 'frozen') return { text: 'Warm the room to thaw the desk.' };
    if (room.fuse !== 'fitted') return { text: 'The orrery needs something from the desk.' };
    if (!room.hasKey) return { text: 'Charge the battery, then set the sun, the moon and the comet, in that order.' };
    return { text: 'Raise steam first, then let the room freeze.' };
  }

  function show(next: Screen): Outcome {
    screen = next;
    return { text: describe() };
  }

  function handle(action: Action): Outcome {
    switch (action.kind) {
      case 'look':
        return show(action.at as Screen);
      case 'back':
        return show('hall');
      case 'menu':
        behindMenu = screen;
        return show('menu');
      case 'resume':
        return show(behindMenu);
      case 'startOver':
        return show('startOver');
      case 'no':
        return show('menu');
      case 'yes':
        room = coldRoom();
        if (!bugs.has('startOverKeepsHistory')) history = [];
        return show('hall');
      case 'switchScale':
        scale = scale === 'C' ? 'F' : 'C';
        return { text: `Temperatures are now told in °${scale}.` };
      case 'hint':
        return hint();
      case 'undo':
        return undo();
      default:
        return makeMove(action);
    }
  }

  function observe({ text, refused = false }: Outcome): Observation<View> {
    const state: View = {
      screen,
      ...room,
      chart: room.drawer === 'open' ? chart() : null,
      undoSteps: history.length,
      hintsLeft,
      scale,
    };
    return { state, text, rejected: refused, actions: offers(), over: room.escaped };
  }

  return {
    reset({ seed }) {
      const dice = seededDice(seed);
      sky = { sun: dice.between(3, 5), moon: dice.between(1, HOUSES), comet: dice.between(1, HOUSES) };
      room = coldRoom();
      history = [];
      behindMenu = 'hall';
      hintsLeft = 3;
      scale = 'C';
      return observe(show('hall'));
    },
    act(action) {
      const offered = offers().some((offer) => Object.keys(offer).every((key) => offer[key] === action[key]));
      return observe(offered ? handle(action) : refuse('You cannot do that from here.'));
    },
  };
}
