import { gameTask } from 'gametask/playwright';
import { type Farm, farmhand } from './farmhand.game.ts';

const RIPE = 5;

/** Nothing that `done` reads moves before the sale, so this says what counts as nearer. It names no control. */
function progress({ inventory, plots }: Farm): number {
  const holds = (item: string): boolean => inventory.some(({ id }) => id === item);
  const growth = plots.map(({ itemId, daysWatered = 0, wasWateredToday }) =>
    itemId === 'carrot' ? 2 + Math.min(2 * RIPE, 2 * daysWatered + Number(wasWateredToday)) : 0,
  );
  const safeFromCrows = plots.some(({ itemId }) => itemId === 'scarecrow');
  return 3 * Number(safeFromCrows) + Math.max(Number(holds('carrot-seed')), ...growth, 20 * Number(holds('carrot')));
}

gameTask('grow and sell a carrot', {
  game: farmhand,
  done: (s) => (s.itemsSold.carrot ?? 0) >= 1,
  progress,
  // Nothing else is to be sold, or dug up.
  forbid: /^click (Sell (?!Carrot$)|A hoe)/,
  // The page is heavy, so recording needs more time than by default.
  budget: { seconds: 900 },
  routes: { shortenSeconds: 600, shortenActions: 600 },
  explore: 0,
});
