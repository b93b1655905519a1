export type Room = 'square' | 'nave' | 'vestry' | 'belfry' | 'inn' | 'forge';
export type Person = 'verger' | 'landlady' | 'smith';

export const ROOMS: Record<Room, { blurb: string; exits: Room[]; spots: string[]; person?: Person }> = {
  square: {
    blurb: 'The square lies under a silent tower.',
    exits: ['nave', 'inn', 'forge'],
    spots: ['drain', 'noticeboard'],
  },
  nave: {
    blurb: 'In the nave, Verger Pell is dusting the pews.',
    exits: ['square', 'vestry', 'belfry'],
    spots: ['hymnal', 'vestry door'],
    person: 'verger',
  },
  vestry: { blurb: 'The vestry smells of wax.', exits: ['nave'], spots: ['chime box', 'candle shelf'] },
  belfry: { blurb: 'The great bell hangs here without its tongue.', exits: ['nave'], spots: ['bell', 'dark corner'] },
  inn: {
    blurb: 'At the inn, Mrs Oake is drying mugs.',
    exits: ['square'],
    spots: ['hearth', 'parcel'],
    person: 'landlady',
  },
  forge: { blurb: 'Smith Garrow looks up from his anvil.', exits: ['square'], spots: ['scrap heap'], person: 'smith' },
};

export const SCENERY: Record<string, string> = {
  drain: 'A deep drain with a narrow grating. Iron things fall in here and fingers cannot follow.',
  noticeboard: 'STOLEN, on Friday at midnight: the silver clapper of the great bell.',
  hymnal: 'A well-thumbed hymnal.',
  'vestry door': 'An oak door with an iron lock.',
  'chime box': 'A strongbox with three chimes in place of a lock: low, middle and high.',
  'candle shelf': 'A shelf, thick with old wax.',
  bell: 'The bolt was undone neatly, with no force.',
  'dark corner': 'It is too dark here to make anything out.',
  hearth: 'A warm hearth.',
  parcel: 'An opened parcel of table linen.',
  'scrap heap': 'Horseshoes and rust.',
};

export const FINDS: Record<string, string> = {
  hymnal: 'top half',
  'candle shelf': 'candle',
  hearth: 'matches',
  parcel: 'twine',
  'scrap heap': 'magnet',
};

export const RECIPES: [string, string, string][] = [
  ['magnet', 'twine', 'fishing line'],
  ['candle', 'matches', 'lit candle'],
  ['bottom half', 'top half', 'tune sheet'],
];

export const CLUES = {
  'lost key': 'The verger says that his vestry key went down the drain.',
  'early night': 'The verger says that he was in bed by nine on Friday.',
  'midnight lantern': 'Mrs Oake saw the verger cross the square at midnight.',
  'smith cleared': 'Garrow was at the inn until two on Friday.',
  'changed story': 'The verger admits that he was at the church that night.',
  'pawn ticket': 'The chime box held a pawn ticket for four pounds of silver.',
  'torn cuff': 'A scrap of black cassock was caught in the belfry.',
};
export type Clue = keyof typeof CLUES;

export interface Topic {
  id: string;
  under: string;
  reply: string;
  needs?: Clue[];
  opens?: string;
  clue?: Clue;
  gift?: string;
}

export const TOPICS: Record<Person, Topic[]> = {
  verger: [
    { id: 'the vestry', under: 'hello', reply: 'Locked. I dropped the key down the drain.', clue: 'lost key' },
    { id: 'friday night', under: 'hello', reply: 'What of it, Inspector?', opens: 'friday' },
    { id: 'where were you', under: 'friday', reply: 'In bed by nine, as ever.', clue: 'early night' },
    { id: 'who did it', under: 'friday', reply: 'I should ask who has the tools for it.' },
    {
      id: 'you were seen',
      under: 'friday',
      needs: ['early night', 'midnight lantern'],
      reply: 'She is mistaken. That is, I may have stepped out.',
      opens: 'cornered',
    },
    { id: 'never mind', under: 'cornered', reply: 'Quite so.', opens: 'hello' },
    {
      id: 'the truth now',
      under: 'cornered',
      reply: 'I went to wind the clock! Go up and see for yourself.',
      clue: 'changed story',
      gift: 'tower pass',
    },
  ],
  landlady: [
    { id: 'business', under: 'hello', reply: 'Slow, with no bell to call them in from the fields.' },
    { id: 'gossip', under: 'hello', reply: 'I am not one to talk. Who about?', opens: 'gossip' },
    { id: 'the smith', under: 'gossip', reply: 'Snoring on that bench until two.', clue: 'smith cleared' },
    {
      id: 'the verger',
      under: 'gossip',
      needs: ['early night'],
      reply: 'In bed? He crossed the square at midnight with a lantern.',
      clue: 'midnight lantern',
    },
  ],
  smith: [
    { id: 'the clapper', under: 'hello', reply: 'Solid silver. Four pounds if it is an ounce.' },
    { id: 'the chime box', under: 'hello', reply: 'My work. But why help a man who suspects me?', opens: 'wary' },
    { id: 'it is the law', under: 'wary', reply: 'Then let the law open it.', opens: 'hello' },
    {
      id: 'you are cleared',
      under: 'wary',
      needs: ['smith cleared'],
      reply: 'Good of you. I kept half of the tune; the church has the rest.',
      gift: 'bottom half',
    },
  ],
};

export const NAMES: Record<Person, string> = { verger: 'Verger Pell', landlady: 'Mrs Oake', smith: 'Smith Garrow' };
export const CHIMES = ['low', 'middle', 'high'];
export const PROOF: Clue[] = ['changed story', 'pawn ticket', 'torn cuff'];
