import type { Action, Json, Observation } from 'gametask';
import { type Dice, seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import type { PestType, TowerType } from './content.ts';
import { LANE_LENGTH, PESTS, PLOT_TILES, TOWERS, UPGRADE_COSTS, WAVES } from './content.ts';

type Tower = { type: TowerType; rank: number; invested: number };
type Plot = { tile: number; tower: Tower | null };
type Pest = { type: PestType; hp: number; tile: number; tarred: boolean };
type Dialog =
  | { ask: 'build'; type: TowerType; price: number }
  | { ask: 'upgrade' | 'sell' | 'mend'; price: number }
  | { ask: 'wave' };

export type Watch = {
  phase: 'planning' | 'raid' | 'won' | 'lost';
  garden: { fence: number; acorns: number; plots: Plot[] };
  raid: { wave: number; cleared: number; waiting: PestType[]; lane: Pest[] };
  ui: { selected: number | null; dialog: Dialog | null };
  tally: { kills: number; leaks: number };
};

type World = { watch: Watch; dice: Dice; bugs: ReadonlySet<string> };

const FULL_FENCE = 10;
const MEND_PRICE = 20;
const MEND_PLANKS = 3;
const WAVE_BONUS = 20;
const TOP_RANK = 3;

function newWatch(acorns: number): Watch {
  return {
    phase: 'planning',
    garden: { fence: FULL_FENCE, acorns, plots: PLOT_TILES.map((tile) => ({ tile, tower: null })) },
    raid: { wave: 0, cleared: 0, waiting: [], lane: [] },
    ui: { selected: null, dialog: null },
    tally: { kills: 0, leaks: 0 },
  };
}

const isOver = ({ phase }: Watch) => phase === 'won' || phase === 'lost';
const selectedPlot = ({ garden, ui }: Watch) => (ui.selected === null ? undefined : garden.plots[ui.selected]);

function offers(watch: Watch): Action[] {
  if (isOver(watch)) return [];
  if (watch.ui.dialog) return [{ kind: 'confirm' }, { kind: 'cancel' }];
  const list: Action[] = [];
  for (const plot of watch.garden.plots.keys()) {
    if (plot !== watch.ui.selected) list.push({ kind: 'select', plot });
  }
  const plot = selectedPlot(watch);
  if (plot?.tower) {
    if (plot.tower.rank < TOP_RANK) list.push({ kind: 'upgrade' });
    list.push({ kind: 'sell' });
  } else if (plot) {
    for (const tower of Object.keys(TOWERS)) list.push({ kind: 'build', tower });
  }
  if (watch.phase === 'planning' && watch.garden.fence < FULL_FENCE) list.push({ kind: 'mend' });
  list.push({ kind: watch.phase === 'planning' ? 'callWave' : 'endTurn' });
  return list;
}

function refund({ watch, bugs }: World, tower: Tower) {
  const spent = bugs.has('refundIgnoresUpgrades') ? TOWERS[tower.type].cost : tower.invested;
  return Math.floor((spent * (watch.phase === 'raid' ? 50 : 80)) / 100);
}

function openDialog(world: World, action: Action): string {
  const { ui, raid } = world.watch;
  const tower = selectedPlot(world.watch)?.tower;
  if (action.kind === 'build') {
    const type = action.tower as TowerType;
    ui.dialog = { ask: 'build', type, price: TOWERS[type].cost };
    return `Build a ${type} for ${ui.dialog.price} acorns?`;
  }
  if (action.kind === 'upgrade' && tower) {
    ui.dialog = { ask: 'upgrade', price: UPGRADE_COSTS[tower.rank - 1] ?? 0 };
    return `Raise the ${tower.type} to rank ${tower.rank + 1} for ${ui.dialog.price} acorns?`;
  }
  if (action.kind === 'sell' && tower) {
    ui.dialog = { ask: 'sell', price: refund(world, tower) };
    return `Sell the ${tower.type} for ${ui.dialog.price} acorns?`;
  }
  if (action.kind === 'mend') {
    ui.dialog = { ask: 'mend', price: MEND_PRICE };
    return `Mend the fence for ${MEND_PRICE} acorns?`;
  }
  ui.dialog = { ask: 'wave' };
  return `Call wave ${raid.wave + 1} of ${WAVES.length}: ${WAVES[raid.wave]?.join(', ')}?`;
}

function canAfford({ watch, bugs }: World) {
  const { dialog } = watch.ui;
  if (!dialog || dialog.ask === 'wave' || dialog.ask === 'sell') return true;
  const secondUpgrade = dialog.ask === 'upgrade' && selectedPlot(watch)?.tower?.rank === 2;
  const price = secondUpgrade && bugs.has('upgradeChecksOldPrice') ? (UPGRADE_COSTS[0] ?? 0) : dialog.price;
  return watch.garden.acorns >= price;
}

function confirm({ watch, bugs }: World, dialog: Dialog): string {
  const { garden, raid } = watch;
  const plot = selectedPlot(watch);
  watch.ui.dialog = null;
  if (dialog.ask === 'wave') {
    raid.waiting = [...(WAVES[raid.wave] ?? [])];
    raid.wave++;
    watch.phase = 'raid';
    return `Wave ${raid.wave} rustles in the brambles.`;
  }
  garden.acorns += dialog.ask === 'sell' ? dialog.price : -dialog.price;
  if (dialog.ask === 'build' && plot) {
    plot.tower = { type: dialog.type, rank: 1, invested: dialog.price };
    return `You build a ${dialog.type} beside tile ${plot.tile}.`;
  }
  if (dialog.ask === 'upgrade' && plot?.tower) {
    plot.tower.rank++;
    plot.tower.invested += dialog.price;
    return `The ${plot.tower.type} is now rank ${plot.tower.rank}.`;
  }
  if (dialog.ask === 'sell' && plot) {
    plot.tower = null;
    return `Sold for ${dialog.price} acorns.`;
  }
  const mended = garden.fence + MEND_PLANKS;
  garden.fence = bugs.has('mendPastFull') ? mended : Math.min(FULL_FENCE, mended);
  return `The fence has ${garden.fence} planks.`;
}

function advancePests({ watch }: World, report: string[]) {
  const { raid, garden, tally } = watch;
  for (const pest of raid.lane) {
    const { speed, bite } = PESTS[pest.type];
    pest.tile += pest.tarred ? 1 : speed;
    pest.tarred = false;
    if (pest.tile > LANE_LENGTH) {
      garden.fence = Math.max(0, garden.fence - bite);
      tally.leaks++;
      report.push(`A ${pest.type} reaches the fence, which is down to ${garden.fence}.`);
    }
  }
  raid.lane = raid.lane.filter((pest) => pest.tile <= LANE_LENGTH);
}

function spawnPest({ watch, dice }: World, report: string[]) {
  const type = watch.raid.waiting.shift();
  if (!type) return;
  watch.raid.lane.push({ type, hp: PESTS[type].hp + dice.between(0, 1), tile: 1, tarred: false });
  report.push(`A ${type} enters the lane.`);
}

function fire({ watch, bugs }: World, tile: number, tower: Tower, report: string[]) {
  const { reach, damage } = TOWERS[tower.type];
  const hitsTheFallen = tower.type === 'hive' && bugs.has('hivePaysForTheFallen');
  const inReach = watch.raid.lane
    .filter((pest) => (pest.hp > 0 || hitsTheFallen) && Math.abs(pest.tile - tile) <= reach)
    .sort((a, b) => b.tile - a.tile);
  for (const pest of tower.type === 'hive' ? inReach : inReach.slice(0, 1)) {
    const { shell, bounty } = PESTS[pest.type];
    const pierced = (damage[tower.rank - 1] ?? 0) - shell;
    const dealt = bugs.has('shellHeals') && pierced < 0 ? pierced : Math.max(1, pierced);
    pest.hp -= dealt;
    if (tower.type === 'tarpot') pest.tarred = true;
    report.push(`The ${tower.type} hits a ${pest.type} for ${dealt}.`);
    if (pest.hp <= 0) {
      watch.garden.acorns += bounty;
      watch.tally.kills++;
      report.push(`The ${pest.type} falls and leaves ${bounty} acorns.`);
    }
  }
}

function finishWave({ watch }: World, report: string[]) {
  watch.raid.cleared++;
  watch.garden.acorns += WAVE_BONUS;
  watch.phase = watch.raid.cleared === WAVES.length ? 'won' : 'planning';
  report.push(`Wave ${watch.raid.wave} is over, and you gather ${WAVE_BONUS} acorns.`);
  if (watch.phase === 'won') report.push('The garden is safe!');
}

function endTurn(world: World): string {
  const { watch, bugs } = world;
  const { raid, garden } = watch;
  const report: string[] = [];
  advancePests(world, report);
  if (garden.fence === 0) {
    watch.phase = 'lost';
    return [...report, 'The garden is overrun.'].join(' ');
  }
  spawnPest(world, report);
  for (const { tile, tower } of garden.plots) {
    if (tower) fire(world, tile, tower, report);
  }
  raid.lane = raid.lane.filter((pest) => pest.hp > 0);
  const noneToCome = raid.waiting.length === 0 || bugs.has('emptyLaneEndsWave');
  if (raid.lane.length === 0 && noneToCome) finishWave(world, report);
  return report.join(' ') || 'The pests creep on.';
}

function perform(world: World, action: Action): string {
  const { ui } = world.watch;
  if (ui.dialog) {
    if (action.kind === 'confirm') return confirm(world, ui.dialog);
    ui.dialog = null;
    return 'Never mind.';
  }
  if (action.kind === 'endTurn') return endTurn(world);
  if (action.kind !== 'select') return openDialog(world, action);
  ui.selected = Number(action.plot);
  const tower = selectedPlot(world.watch)?.tower;
  return `Plot ${ui.selected} ${tower ? `holds a ${tower.type} of rank ${tower.rank}` : 'is empty'}.`;
}

export function createBrambleWatch(bugs: ReadonlySet<string> = new Set()): Engine<Watch> {
  const world: World = { watch: newWatch(0), dice: seededDice(0), bugs };

  function observe(text: string, rejected = false): Observation<Watch> {
    return { state: world.watch, text, rejected, actions: offers(world.watch), over: isOver(world.watch) };
  }

  return {
    reset({ seed, setup }) {
      const { acorns = 70 } = (setup ?? {}) as { acorns?: number };
      world.watch = newWatch(acorns);
      world.dice = seededDice(seed);
      return observe('Something is stirring in the brambles. Choose a plot.');
    },
    act(action) {
      const offered = offers(world.watch).some(
        ({ kind, plot, tower }) => kind === action.kind && plot === action.plot && tower === action.tower,
      );
      if (!offered) return observe('Not now.', true);
      if (action.kind === 'confirm' && !canAfford(world)) return observe('You do not have enough acorns.', true);
      return observe(perform(world, action));
    },
    save(): Json {
      return { watch: structuredClone(world.watch), dice: world.dice.state };
    },
    load(saved) {
      const { watch, dice } = saved as { watch: Watch; dice: number };
      world.watch = structuredClone(watch);
      world.dice.state = dice;
      return observe('The watch goes on.');
    },
  };
}
