// Two seats whose views are pushed a moment late. Items are names in lists, and a trade has a window that both must confirm.
// What lies on the floor differs by room, a kill gives both players experience, and each has notices of their own.

export const bugs = [
  'grab-race',
  'confirm-race',
  'abort-untold',
  'quit-loses-window',
  'rejoin-refunds-twice',
  'put-keeps-twin',
  'rejoin-empty-floor',
  'health-untold',
];

const OTHER = { p1: 'p2', p2: 'p1' };

export function create({ bug, triggered }) {
  function strikes(name) {
    if (bug === name) triggered();
    return bug === name;
  }
  const shown = {};
  const online = new Set();
  let world;

  function view(id) {
    const [me, other, { window }] = [world.players[id], world.players[OTHER[id]], world];
    const floor = world.floors[me.room];
    const actions = window
      ? [
          ...[...new Set(me.pack)].map((thing) => ({ kind: 'put', thing })),
          ...(window.ready[id] ? [] : [{ kind: 'confirm' }]),
          { kind: 'abort' },
        ]
      : [
          ...['walk', 'fight', 'rest', 'study'].map((kind) => ({ kind })),
          ...(me.room === other.room ? [{ kind: 'barter' }] : []),
          ...[...new Set(floor)].map((thing) => ({ kind: 'grab', thing })),
          ...[...new Set(me.pack)].map((thing) => ({ kind: 'leave', thing })),
          ...(me.notice ? [{ kind: 'dismiss' }] : []),
        ];
    const trade = window && { mine: window.goods[id], theirs: window.goods[OTHER[id]], ready: window.ready[id] };
    return structuredClone({ state: { ...me, floor, ogre: world.ogre, friend: { hp: other.hp }, trade }, actions });
  }

  function push(...ids) {
    for (const id of ids.filter((id) => online.has(id))) {
      const update = view(id);
      setImmediate(() => setImmediate(() => Object.assign(shown, { [id]: update })));
    }
  }

  function closeWindow(window, takerOf) {
    for (const id of ['p1', 'p2']) world.players[takerOf(id)].pack.push(...window.goods[id]);
    world.window = null;
    return true;
  }

  const remove = (list, thing) => list.includes(thing) && list.splice(list.indexOf(thing), 1);
  const moves = {
    walk: (me) => Object.assign(me, { room: me.room === 'hall' ? 'cave' : 'hall' }),
    rest: (me) => Object.assign(me, { hp: 9 }),
    study: (me) => Object.assign(me, { xp: me.xp + 1 }),
    dismiss: (me) => Object.assign(me, { notice: null }),
    fight(me) {
      me.hp = Math.max(1, me.hp - 2);
      if (--world.ogre > 0) return true;
      world.ogre = 3;
      world.floors[me.room].push('tusk');
      for (const player of Object.values(world.players)) Object.assign(player, { xp: player.xp + 5, notice: 'slain' });
      return true;
    },
    async grab(me, { thing }) {
      const floor = world.floors[me.room];
      if (!floor.includes(thing)) return false;
      if (bug === 'grab-race') await Promise.resolve();
      if (!remove(floor, thing)) triggered();
      return me.pack.push(thing);
    },
    leave: (me, { thing }) => remove(me.pack, thing) && world.floors[me.room].push(thing),
    barter: () => !world.window && Object.assign(world, { window: { goods: { p1: [], p2: [] }, ready: {} } }),
    put(me, { thing }, id) {
      const { window } = world;
      if (!window || !me.pack.includes(thing)) return false;
      if (!(window.ready[OTHER[id]] && strikes('put-keeps-twin'))) remove(me.pack, thing);
      window.ready = {};
      return window.goods[id].push(thing);
    },
    async confirm(_, __, id) {
      const { window } = world;
      if (!window) return false;
      window.ready[id] = true;
      if (bug === 'confirm-race') await Promise.resolve();
      if (!world.window && Object.values(window.goods).flat().length > 0) triggered();
      if (window.ready[OTHER[id]]) closeWindow(window, (giver) => OTHER[giver]);
      return true;
    },
    abort: () => world.window && closeWindow(world.window, (giver) => giver),
  };

  const client = (id) => () => ({
    observe: () => shown[id],
    reset() {
      const { window, players, floors } = world;
      const back = world.left.delete(id);
      if (back && window?.goods[id].length > 0 && strikes('rejoin-refunds-twice'))
        players[id].pack.push(...window.goods[id]);
      online.add(id);
      shown[id] = view(id);
      if (back && floors[players[id].room].length > 0 && strikes('rejoin-empty-floor')) shown[id].state.floor = [];
      return shown[id];
    },
    async act(action) {
      const done = await moves[action.kind](world.players[id], action, id);
      const untold = { abort: 'abort-untold', rest: 'health-untold' }[action.kind];
      if (!(done && untold && strikes(untold))) push(OTHER[id]);
      push(id);
      return { ...shown[id], rejected: !done };
    },
    close() {
      online.delete(id);
      if (!world) return;
      world.left.add(id);
      if (world.window?.goods[id].length > 0 && strikes('quit-loses-window')) world.window.goods[id] = [];
      if (world.window && bug !== 'rejoin-refunds-twice') moves.abort();
      push(OTHER[id]);
    },
  });

  return {
    seats: { p1: client('p1'), p2: client('p2') },
    reset() {
      const player = (...pack) => ({ room: 'hall', hp: 9, xp: 0, pack, notice: null });
      const players = { p1: player('rope', 'flint'), p2: player('lamp') };
      world = { players, floors: { hall: ['map'], cave: [] }, ogre: 3, window: null, left: new Set() };
    },
  };
}

export const always = {
  'there is one lamp': ({ p1, p2 }) =>
    [p1, p2].flatMap(({ pack, trade }) => [...pack, ...(trade?.mine ?? [])]).filter((thing) => thing === 'lamp')
      .length <= 1,
};
