import { defineGame } from 'gametask';
import { browser } from 'gametask/adapters';

export interface Farm {
  inventory: { id: string; quantity: number }[];
  plots: { itemId: string; daysWatered?: number; wasWateredToday?: boolean }[];
  itemsSold: { carrot?: number };
}

export const farmhand = defineGame<Farm>({
  name: 'farmhand',
  connect: browser({
    folder: new URL('../../.cache/farmhand/dist', import.meta.url), // unpacked by .ci/setup.d/browser.sh
    ready: (window) => window.farmhand?.state?.hasBooted,
    state: ({ farmhand: { state } }) => {
      const { money, inventory, itemsSold, stageFocus: place, field, fieldMode, selectedItemId } = state;
      const plots = field.flat().filter((plot: Farm['plots'][0] | null) => plot && plot.itemId !== 'weed');
      return { place, money, inventory, itemsSold, plots, tool: selectedItemId || fieldMode };
    },
    controls: '.Plot',
  }),
  // No going online, no settings (which can delete the save), no menus, and one of each kind of plot will do.
  forbid: ['fill', /online|zoom|filter|crement|^click (View|Open|See|Click|\d:)/i, (action) => 'nth' in action],
  profile: { noise: ['plots[].daysOld'] },
  actionTimeout: 30_000,
});
