import type { Action, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import type { Clue, Person, Room, Topic } from './content.ts';
import { CHIMES, CLUES, FINDS, NAMES, PROOF, RECIPES, ROOMS, SCENERY, TOPICS } from './content.ts';

export type Casebook = {
  room: Room;
  pockets: string[];
  notes: Clue[];
  talk: { with: Person; node: string } | null;
  flags: { vestryOpen?: true; boxOpen?: true; keyFished?: true };
  struck: string[];
  standing: number;
  verdict: 'open' | 'solved' | 'dismissed';
};

const TUNE_LENGTH = 4;

function openCase(): Casebook {
  return { room: 'square', pockets: [], notes: [], talk: null, flags: {}, struck: [], standing: 3, verdict: 'open' };
}

export function muteCarillon(bugs: ReadonlySet<string> = new Set()): Engine<Casebook> {
  let book = openCase();
  let tune: string[] = [];
  let handedOut = new Set<string>();

  const holds = (item: string) => book.pockets.includes(item);
  const knows = (clue: Clue) => book.notes.includes(clue);

  function discard(...items: string[]) {
    book.pockets = book.pockets.filter((item) => !items.includes(item));
  }

  function receive(item: string): string {
    handedOut.add(item);
    book.pockets.push(item);
    return ` You pocket the ${item}.`;
  }

  function note(clue: Clue): string {
    if (knows(clue)) return '';
    book.notes.unshift(clue);
    return ` Noted: ${CLUES[clue]}`;
  }

  function isRaisable({ needs = [] }: Topic): boolean {
    if (bugs.has('one-clue-corners-verger') && needs.length > 0) return needs.some(knows);
    return needs.every(knows);
  }

  function dialogueChoices(person: Person, node: string): Action[] {
    const topics = TOPICS[person].filter((topic) => topic.under === node && isRaisable(topic));
    const choices: Action[] = topics.map(({ id }) => ({ kind: 'say', line: id }));
    if (node !== 'hello') choices.push({ kind: 'back' });
    return [...choices, { kind: 'goodbye' }];
  }

  function choices(): Action[] {
    if (book.verdict !== 'open') return [];
    if (book.talk) return dialogueChoices(book.talk.with, book.talk.node);
    const { exits, spots, person } = ROOMS[book.room];
    const list: Action[] = exits.map((to) => ({ kind: 'walk', to }));
    for (const spot of spots) {
      list.push({ kind: 'examine', spot });
      for (const item of book.pockets) list.push({ kind: 'use', item, on: spot });
    }
    const items = [...new Set(book.pockets)].sort();
    for (const [index, item] of items.entries()) {
      for (const other of items.slice(index + 1)) list.push({ kind: 'combine', items: [item, other] });
    }
    if (holds('tune sheet')) list.push({ kind: 'read', item: 'tune sheet' });
    if (book.room === 'vestry' && !book.flags.boxOpen) {
      for (const chime of CHIMES) list.push({ kind: 'strike', chime });
    }
    if (person) list.push({ kind: 'talk', to: person });
    if (person && book.notes.length >= 3) list.push({ kind: 'accuse', suspect: person });
    return list;
  }

  function tell(text: string, rejected = false): Observation<Casebook> {
    return { state: structuredClone(book), actions: choices(), text, rejected, over: book.verdict !== 'open' };
  }

  function walk(to: Room) {
    if (to === 'vestry' && !book.flags.vestryOpen) return tell('The vestry door is locked.', true);
    if (to === 'belfry' && !holds('tower pass'))
      return tell('"Nobody goes up without my pass," says the verger.', true);
    if (book.room === 'vestry' && bugs.has('vestry-locks-again')) delete book.flags.vestryOpen;
    book.room = to;
    book.struck = [];
    return tell(ROOMS[to].blurb);
  }

  function examine(spot: string) {
    if (spot === 'chime box' && book.flags.boxOpen) return tell('The chime box stands open and empty.');
    const find = FINDS[spot];
    const scenery = SCENERY[spot] ?? 'Nothing of note.';
    if (!find) return tell(scenery);
    const taken = bugs.has('used-finds-come-back') ? holds(find) : handedOut.has(find);
    return tell(taken ? `${scenery} There is nothing more to find.` : scenery + receive(find));
  }

  function use(item: string, spot: string) {
    if (item === 'fishing line' && spot === 'drain' && !book.flags.keyFished) {
      book.flags.keyFished = true;
      discard(item);
      return tell(`The magnet clicks onto something. The twine snaps just as you reach it.${receive('iron key')}`);
    }
    if (item === 'iron key' && spot === 'vestry door') {
      book.flags.vestryOpen = true;
      discard(item);
      return tell('The key turns, and sticks in the lock for good. The vestry is open.');
    }
    const lights = item === 'lit candle' || (item === 'candle' && bugs.has('unlit-candle-lights-corner'));
    if (lights && spot === 'dark corner') {
      return tell(`The flame shows a nail with black cloth on it.${note('torn cuff')}`);
    }
    return tell(`The ${item} is of no use on the ${spot}.`, true);
  }

  function readTune(): string {
    return `The tune runs: ${tune.join(', ')}.`;
  }

  function combine([first, second]: string[]) {
    const recipe = RECIPES.find(([one, other]) => one === first && other === second);
    if (!recipe) return tell(`The ${first} and the ${second} do not go together.`, true);
    const [one, other, result] = recipe;
    discard(one, other);
    const text = `You put the ${one} and the ${other} together.${receive(result)}`;
    return tell(result === 'tune sheet' ? `${text} ${readTune()}` : text);
  }

  function strike(chime: string) {
    book.struck.push(chime);
    if (book.struck.length < TUNE_LENGTH) return tell(`The ${chime} chime rings.`);
    const right = tune.every((expected, index) => book.struck[index] === expected);
    if (right || !bugs.has('wrong-tune-not-cleared')) book.struck = [];
    if (!right) return tell(`The ${chime} chime rings, and the box resets with a sour clunk.`);
    book.flags.boxOpen = true;
    return tell(`The ${chime} chime rings, and the lid springs up.${note('pawn ticket')}`);
  }

  function say(person: Person, line: string) {
    const topic = TOPICS[person].find(({ id }) => id === line);
    if (!topic) return tell('You think better of it.', true);
    let text = `${NAMES[person]}: "${topic.reply}"`;
    if (topic.clue) text += note(topic.clue);
    if (topic.gift && !handedOut.has(topic.gift)) text += receive(topic.gift);
    if (topic.opens) book.talk = { with: person, node: topic.opens };
    return tell(text);
  }

  function accuse(suspect: Person) {
    if (suspect === 'verger' && PROOF.every(knows)) {
      book.verdict = 'solved';
      return tell('The lie, the ticket, the cuff. Verger Pell sinks into a pew and confesses. The case is solved.');
    }
    book.standing--;
    const name = NAMES[bugs.has('rebuff-names-verger') ? 'verger' : suspect];
    const rebuff = `${name} demands proof, and you cannot give it. Your standing falls to ${book.standing}.`;
    if (book.standing > 0) return tell(rebuff);
    book.verdict = 'dismissed';
    return tell(`${rebuff} You are taken off the case.`);
  }

  function converse(person: Person, action: Action) {
    if (action.kind === 'say') return say(person, String(action.line));
    if (action.kind === 'back') {
      book.talk = { with: person, node: 'hello' };
      return tell(`${NAMES[person]}: "Was there something else?"`);
    }
    book.talk = null;
    return tell(`You take your leave of ${NAMES[person]}.`);
  }

  function isOffered(action: Action): boolean {
    return choices().some((choice) =>
      Object.keys({ ...choice, ...action }).every((key) => JSON.stringify(choice[key]) === JSON.stringify(action[key])),
    );
  }

  return {
    reset({ seed }) {
      const dice = seededDice(seed);
      book = openCase();
      handedOut = new Set();
      tune = Array.from({ length: TUNE_LENGTH }, () => CHIMES[dice.between(0, CHIMES.length - 1)] ?? 'low');
      return tell(`Someone has stolen the silver clapper of Saint Orrin's. ${ROOMS.square.blurb}`);
    },
    act(action) {
      if (!isOffered(action)) return tell('You cannot do that here.', true);
      if (book.talk) return converse(book.talk.with, action);
      switch (action.kind) {
        case 'walk':
          return walk(action.to as Room);
        case 'examine':
          return examine(String(action.spot));
        case 'use':
          return use(String(action.item), String(action.on));
        case 'combine':
          return combine(action.items as string[]);
        case 'read':
          return tell(readTune());
        case 'strike':
          return strike(String(action.chime));
        case 'accuse':
          return accuse(action.suspect as Person);
        default:
          book.talk = { with: action.to as Person, node: 'hello' };
          return tell(`${NAMES[book.talk.with]}: "Good day, Inspector."`);
      }
    },
  };
}
