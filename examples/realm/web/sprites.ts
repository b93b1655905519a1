// Pixel art as text. A letter is a colour of the palette, and a dot is clear.
// biome-ignore format: a table
const PALETTE: Record<string, string> = {
  k: '#1a1410', s: '#e8b88a', w: '#f3eee0', g: '#8d9199', G: '#585c66', b: '#7a5230', B: '#4a3120',
  l: '#3f7d3a', L: '#2a5a2c', r: '#d24a3a', y: '#f6c945', o: '#ef8a2c', c: '#8fd8e8',
};

// biome-ignore format: one sprite a line
const SHAPES = {
  person: '..2222.. .222222. .2ssss2. .sksksB. ..ssss.. .111111g 1111111g s1BBBBsg .1111.b. .1..1... .B..B... BB..BB..',
  wolf: '.1.1........ .111.......1 1r11.....11. k111111111.. ..11111111.. ..1221111... ..1.1..1.1.. ..2.2..2.2..',
  spider: '...1111... 2.111111.2 .21111112. 2.111111.2 .22r11r22. 2..1111..2 2..w..w..2',
  blob: '..1111.. .111111. 11y11y11 11111111 112kk211 11111111 .212212. 22.22.22',
  pine: '....11.... ....11.... ...1112... ...1122... ..111122.. ...1122... ..111122.. .11111222. ..111222.. .11111222. 1111112222 ....bB.... ....bB....',
  rock: '..1111.. .111112. 11111122 11111222 .222222.',
  vein: '..gggg.. .goggyG. ggggogGG gygggGoG .GGGGGG.',
  plant: '..1..1.. .111.11. ..2.121. 1.2..2.. 112.22.1 .22.2.11 ..2222..',
  log: '.bbbbbbbbb. sBsbbBbbbbb sssbbbbBbbb .sBBBBBBBB.',
  fish: '........ ..111..1 .1k11111 ..222..1 ........',
  tent: '......1...... .....112..... ....11122.... ...1111222... ..111kkk222.. .1111kkk2222. 1111kkkkk2222',
  house: '....11111111.G.. ...1111111111G.. ..111111111111.. .11111111111111. 2222222222222222 .wwwBwwwwwwBwww. .wyyBwwwwwwByyw. .wyyBwwbbwwByyw. .wwwBwwbbwwBwww. .GGGGGGbbGGGGGG.',
  tower: '...rr... ..rrrr.. ..G11G.. ..G11G.. .GGGGGG. ..wwww.. ..rrrr.. ..wwww.. .wwwwww. .rrrrrr. .wwbbww. .wwbbww.',
  chest: '.111111. 11111111 222yy222 111yy111 11111111 22222222',
  bowl: '...1.... ..112.1. .112211. GGGGGGGG .GggggG. .GGGGGG. .G....G.',
  anvil: 'gggggggg. .gGGGGGGG ...GGG... ..GGGGG.. .bbbbbbb. .BBBBBBB.',
  fire: '...o.... ..oo.o.. .ooyoo.. .oyyyoo. .oywyyo. bBbbbBbb',
  sign: 'bbbbbbb. bsssssbb bbbbbbb. ...B.... ...B.... ...B....',
  flask: '...bb... ...ww... ...ww... ..w11w.. .w1111w. .w1w11w. .w1111w. ..wwww..',
  blade: '......11 .....111 ....111. .y.111.. ..y11... ..by.... .b..y... b.......',
  shirt: '11.22.11 11111111 11111111 .111111. .112211. .111111. .222222. .111111.',
  scroll: '........ 11111111 12111121 11211211 111rr111 11111111 11111111 ........',
  pouch: '..2..2.. ...22... ..1111.. .111111. 11111111 11111112 11111122 .122222.',
};

type Look = [shape: keyof typeof SHAPES, main?: string, trim?: string];

// biome-ignore format: a table
const LOOKS: Record<string, Look> = {
  hero: ['person', '#3b7bd4', '#f6c945'], traveller: ['person', '#77808f', '#4a3120'],
  captain: ['person', '#b5b9c4', '#585c66'], merchant: ['person', '#8e4fa8', '#4a3120'], healer: ['person', '#f3eee0', '#ef8a2c'],
  smith: ['person', '#7a5230', '#1a1410'], ferryman: ['person', '#2c5d7c', '#f3eee0'], fisher: ['person', '#d9b23c', '#7a5230'],
  keeper: ['person', '#39465e', '#b5b9c4'], ranger: ['person', '#7da84a', '#7a5230'],
  bandit: ['person', '#3a3032', '#d24a3a'], brute: ['person', '#8a5a3a', '#a03028'], chief: ['person', '#a03028', '#f6c945'],
  skeleton: ['person', '#d8d4c4', '#f3eee0'], wight: ['person', '#4f9c98', '#8fd8e8'],
  wolf: ['wolf', '#a3a8b2', '#585c66'], spider: ['spider', '#7a4f96', '#b08ccb'], bogling: ['blob', '#8aa83e', '#55702a'],
  pine: ['pine', '#3f8a45', '#28602f'], willow: ['pine', '#5c6f45', '#3d4d32'], rock: ['rock', '#8d9199', '#585c66'],
  tent: ['tent', '#c9b083', '#96805a'], fire: ['fire'], sign: ['sign'],
  inn: ['house', '#b5503c', '#7e3528'], bank: ['house', '#4f6f96', '#364c68'], anvil: ['anvil'], cauldron: ['bowl', '#7fd05a', '#c8f08a'],
  beacon: ['tower', '#1a1410'], 'beacon-lit': ['tower', '#f6c945'], brazier: ['bowl', '#0000', '#0000'], 'brazier-lit': ['bowl', '#4aa8f0', '#d0f0ff'],
  strongbox: ['chest', '#9a6a3a', '#4a3120'], reliquary: ['chest', '#b5b9c4', '#585c66'],
  moonleaf: ['plant', '#cfe8ff', '#5fae6a'], reed: ['plant', '#a9773f', '#9bb057'], timber: ['log'], ore: ['vein'], herring: ['fish', '#d5e6ee', '#8aa5b5'],
  potion: ['flask', '#e0463a'], elixir: ['flask', '#a060e0'], oil: ['flask', '#e0b040'], lantern: ['flask', '#f6e27a'], flare: ['fire'],
  dagger: ['blade', '#8d9199'], cutlass: ['blade', '#e0d0a0'], sword: ['blade', '#dfe8f2'],
  tunic: ['shirt', '#b9a57c', '#7a5230'], leather: ['shirt', '#9a6a3a', '#4a3120'], mail: ['shirt', '#b5b9c4', '#585c66'],
  letter: ['scroll', '#f3eee0', '#b9a57c'], ledger: ['scroll', '#9a6a3a', '#4a3120'], ticket: ['scroll', '#8fd8e8', '#2c5d7c'],
  scarf: ['pouch', '#d24a3a', '#8a2a22'], ingot: ['rock', '#dfe8f2', '#8d9199'], bread: ['rock', '#dca860', '#9a6a3a'],
};
const FALLBACK: Look = ['pouch', '#b9a57c', '#7a5230'];

const drawn = new Map<string, HTMLCanvasElement>();

/** One canvas pixel for each letter; the caller scales it. */
export function sprite(name: string): HTMLCanvasElement {
  const known = drawn.get(name);
  if (known) return known;
  const [shape, main = '', trim = ''] = LOOKS[name] ?? LOOKS[name.replace(/-lit$/, '')] ?? FALLBACK;
  const colours: Record<string, string> = { ...PALETTE, 1: main, 2: trim };
  const rows = SHAPES[shape].split(' ');
  const canvas = Object.assign(document.createElement('canvas'), { width: rows[0]?.length, height: rows.length });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  rows.forEach((row, y) => {
    [...row].forEach((letter, x) => {
      pen.fillStyle = colours[letter] ?? 'transparent';
      pen.fillRect(x, y, 1, 1);
    });
  });
  drawn.set(name, canvas);
  return canvas;
}
