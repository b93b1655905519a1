// Farming with a day clock: crops grow overnight if they were watered, and chores cost stamina.
import { type Action, defineGame, type Game, type Observation, type Task } from 'gametask';

type Plot = { id: string; crop: string | null; growth: number; watered: boolean };
type Farm = {
  day: number;
  hour: number;
  stamina: number;
  maxStamina: number;
  coins: number;
  seeds: number;
  barn: { turnips: number };
  plots: Plot[];
};

const DAYS_TO_RIPEN = 3;
const [SEED_PRICE, TURNIP_PRICE] = [4, 15];

function chores(farm: Farm): Action[] {
  const onPlots = farm.plots.flatMap(({ id, crop, growth, watered }) => {
    if (!crop) return farm.seeds > 0 ? [{ kind: 'plant', plotId: id }] : [];
    if (growth >= DAYS_TO_RIPEN) return [{ kind: 'harvest', plotId: id }];
    return watered ? [] : [{ kind: 'water', plotId: id }];
  });
  return [
    ...(farm.stamina > 0 ? onPlots : []),
    ...(farm.coins >= SEED_PRICE ? [{ kind: 'buySeed' }] : []),
    ...(farm.barn.turnips > 0 ? [{ kind: 'sellTurnip' }] : []),
    { kind: 'wait' },
    { kind: 'sleep' },
  ];
}

function createFarm(): Game<Farm> {
  let farm: Farm;
  const look = (): Observation<Farm> => ({ state: structuredClone(farm), actions: chores(farm) });
  return {
    reset() {
      const plots = ['p1', 'p2', 'p3'].map((id) => ({ id, crop: null, growth: 0, watered: false }));
      farm = { day: 1, hour: 6, stamina: 6, maxStamina: 6, coins: 8, seeds: 1, barn: { turnips: 0 }, plots };
      return look();
    },
    act({ kind, plotId }) {
      if (!chores(farm).some((chore) => chore.kind === kind && chore.plotId === plotId))
        return { ...look(), rejected: true };
      const plot = farm.plots.find(({ id }) => id === plotId);
      if (plot) farm.stamina--;
      if (plot && kind === 'water') plot.watered = true;
      if (plot && kind === 'plant') [plot.crop, farm.seeds] = ['turnip', farm.seeds - 1];
      if (plot && kind === 'harvest') [plot.crop, plot.growth, farm.barn.turnips] = [null, 0, farm.barn.turnips + 1];
      if (kind === 'buySeed') [farm.coins, farm.seeds] = [farm.coins - SEED_PRICE, farm.seeds + 1];
      if (kind === 'sellTurnip') [farm.coins, farm.barn.turnips] = [farm.coins + TURNIP_PRICE, farm.barn.turnips - 1];
      if (++farm.hour < 22 && kind !== 'sleep') return look();
      Object.assign(farm, { day: farm.day + 1, hour: 6, stamina: farm.maxStamina });
      for (const each of farm.plots) [each.growth, each.watered] = [each.growth + Number(each.watered), false];
      return { ...look(), text: `Day ${farm.day} dawns.` };
    },
  };
}

export const task: Task<Farm> = {
  game: defineGame({ name: 'farm', connect: createFarm, always: { 'no debt': (farm) => farm.coins >= 0 } }),
  goal: 'save up 70 coins',
  done: (farm) => farm.coins >= 70,
};
