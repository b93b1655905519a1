/** A walk to step 3, or to `setup.far`. Every seventh seed has a wall, and under `setup.trap` some crash, and `setup.noLevel` fails to start. */
export const WALK = `import { defineGame } from 'gametask';
export const walk = defineGame({
  name: 'walk',
  connect() {
    let at, seed, setup;
    const look = () => ({ state: { at, end: setup?.far ?? 3, gold: seed % 5 }, actions: [{ kind: 'on' }] });
    return {
      reset(options) {
        [{ seed, setup }, at] = [options, 0];
        if (seed === setup?.noLevel) throw new Error('no room for the exit');
        return look();
      },
      act() {
        if (setup?.trap && seed % 4 === 3 && at === 1) throw new Error('the floor gave way');
        if (seed % 7 !== 0) at++;
        return look();
      },
    };
  },
  budget: { actions: 8 },
});
export const task = { game: walk, done: (state) => state.at === state.end, measures: { gold: (state) => state.gold } };`;

/** The closing summary's rows about sweeps. */
export const sweepsIn = (output = '') => output.match(/^ +Sweeps .*(?:\n {13}.*)*/m)?.[0];
