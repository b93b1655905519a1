// Ids and dice come from one stream, so a refused purchase moves every later throw. `build` tunes it.
export function woods({ price = 5, bounty = 3, bite = 1, letters = 'abcdefghijklmnopqrstuvwxyz0123456789' } = {}) {
  let state;
  const roll = (sides) => Math.floor(Math.random() * sides);
  const newId = () => Array.from({ length: 8 }, () => letters[roll(letters.length)]).join('');
  const observe = (text, rejected = false) => ({
    state,
    text,
    rejected,
    actions: [
      { kind: 'buy', item: 'potion' },
      ...(state.bag.length > 0 ? [{ kind: 'drink', item: state.bag[0].id }] : []),
      state.beasts[1] ? { kind: 'attack', target: state.beasts[1].id } : { kind: 'hunt' },
    ],
  });
  const acts = {
    buy() {
      if (state.gold < price) return observe('You cannot pay.', true);
      state.gold -= price;
      state.bag.push({ id: newId(), name: 'potion' });
      return observe('You buy a potion.');
    },
    drink() {
      return observe(`You drink ${state.bag.shift().id} up.`);
    },
    hunt() {
      state.beasts.push({ id: newId(), name: 'Wolf', hp: 5 });
      return observe('A wolf comes.');
    },
    attack() {
      const dealt = 1 + roll(3);
      state.beasts[1].hp -= dealt * bite;
      if (state.beasts[1].hp > 0) return observe(`You hit for ${dealt}.`);
      state.beasts.pop();
      state.gold += bounty;
      return observe('The wolf dies.');
    },
  };
  const isOffered = ({ kind, item, target }) =>
    observe().actions.some((offer) => offer.kind === kind && offer.item === item && offer.target === target);
  return {
    name: 'woods',
    connect: () => ({
      reset() {
        // An id that a person chose, as long as the random ones.
        state = { gold: 10, bag: [], beasts: [{ id: 'guardian', name: 'Old Owl', hp: 1 }] };
        return observe('You are in the woods.');
      },
      act: (action) => (isOffered(action) ? acts[action.kind]() : observe('Nothing happens.', true)),
    }),
  };
}
