// As in a server, where nothing can seed it.
const outOfReach = Math.random;

// A small game with prices, a roll of damage, a drop, new ids and a clock. `build` tunes it.
export function fair(build = {}) {
  const {
    price = 3,
    prize = 1,
    drop = 0.1,
    damage = 2,
    bounty = 4,
    coins = 10,
    firstId = 1,
    thanks = 'Thank you.',
    now = Date.now,
  } = build;
  let state;
  let random;
  const observe = (text, rejected = false) => {
    const rat = state.rats[0];
    const actions = [
      { kind: 'buy', item: 'apple' },
      { kind: 'open', what: 'box' },
      { kind: 'fish' },
      rat ? { kind: 'attack', target: rat.id } : { kind: build.locked ? 'knock' : 'leave' },
      ...(build.extras ? [{ kind: 'whistle' }] : []),
    ];
    const shown = { ...state, savedAt: now(), ...(build.extras && { mood: state.coins % 2 }) };
    if (!build.reversed) return { state: shown, actions, text, rejected, over: state.left };
    const reversed = Object.fromEntries(Object.entries(shown).reverse());
    return { state: reversed, actions: actions.reverse(), text, rejected, over: state.left };
  };
  const acts = {
    buy() {
      if (state.coins < price) return observe('You cannot pay.', true);
      state.coins -= price;
      state.bag.push('apple');
      return observe(thanks);
    },
    open() {
      state.coins += prize;
      return observe('The box clinks.');
    },
    fish() {
      if (build.crashes) throw new Error('the line snapped');
      if (random() < drop) state.pearls++;
      return observe('You cast a line.');
    },
    attack() {
      const [rat] = state.rats;
      const dealt = damage + Math.floor(random() * 3);
      rat.hp -= dealt;
      if (rat.hp > 0) return observe(`You hit ${rat.id} for ${dealt}.`);
      state.rats = [];
      state.coins += bounty;
      return observe('The rat dies.');
    },
    leave() {
      state.left = true;
      return observe('You leave.');
    },
  };
  return {
    name: 'fair',
    connect: () => ({
      reset({ seed, setup }) {
        let counter = Math.imul(seed, 0x9e3779b1);
        const seeded = () => {
          counter = (Math.imul(counter, 1664525) + 1013904223) | 0;
          return (Math.imul(counter ^ (counter >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
        };
        random = build.unseeded ? outOfReach : build.mathRandom ? Math.random : seeded;
        const rats = [{ id: `rat-${firstId}`, name: 'Rat', hp: 9 }];
        state = { coins: setup?.coins ?? coins, pearls: 0, bag: [], rats, left: false };
        return observe(build.greeting ?? 'Welcome to the fair.');
      },
      act({ kind, target }) {
        if (build.drawsOn === kind || build.drawsOn === 'all') random();
        const isPossible =
          kind === 'attack' ? target && target === state.rats[0]?.id : kind !== 'leave' || !state.rats[0];
        return acts[kind] && isPossible ? acts[kind]() : observe('Nothing happens.', true);
      },
    }),
  };
}
