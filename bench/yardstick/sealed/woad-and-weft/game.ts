import type { Action, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';

type Colour = 'yellow' | 'blue' | 'green';
type Plant = 'weld' | 'woad';
type Garment = 'scarf' | 'blanket';
type Weather = 'sun' | 'cloud' | 'rain';
type Vat = { colour: Colour; skeins: number; nights: number };

export type Croft = {
  day: number;
  weather: Weather;
  stamina: number;
  purse: number;
  meals: number;
  soldToday: number;
  takings: number;
  hasAwning: boolean;
  store: Record<string, number>;
  vats: (Vat | null)[];
  line: Colour[];
  ledger: [day: number, note: string, pence: number][];
  ending: 'evicted' | 'season over' | null;
};

const LAST_DAY = 14;
const FULL_STAMINA = 10;
const LINE_PEGS = 4;
const RENT = 15;
const OVERDRAFT = -20;
const COLOURS: Colour[] = ['yellow', 'blue', 'green'];
const PLANTS: Plant[] = ['weld', 'woad'];
const WEATHERS: Weather[] = ['sun', 'sun', 'cloud', 'rain'];
const SHOP = { fleece: 6, woad: 5, stew: 4, awning: 25, vat: 40 };
const EFFORT = { forage: 2, spin: 2, steep: 1, hang: 1, scarf: 3, blanket: 6 };
const SCARF_PRICES = { white: 9, yellow: 20, blue: 28, green: 42 };
const BLANKET_PRICE = 120;
const STEEPING_NIGHTS = { yellow: 1, blue: 2, green: 1 };
const BATHS: { colour: Colour; yarn: string; plant: Plant }[] = [
  { colour: 'yellow', yarn: 'white yarn', plant: 'weld' },
  { colour: 'blue', yarn: 'white yarn', plant: 'woad' },
  { colour: 'green', yarn: 'blue yarn', plant: 'weld' },
];

const spell = (action: Action) => JSON.stringify(Object.entries(action).sort());

function newCroft(): Croft {
  return {
    day: 1,
    weather: 'sun',
    stamina: FULL_STAMINA,
    purse: 30,
    meals: 0,
    soldToday: 0,
    takings: 0,
    hasAwning: false,
    store: { fleece: 1 },
    vats: [null, null],
    line: [],
    ledger: [],
    ending: null,
  };
}

export class WoadAndWeft implements Engine<Croft> {
  private croft = newCroft();
  private dice = seededDice(0);
  private readonly bugs: ReadonlySet<string>;

  constructor(bugs: ReadonlySet<string> = new Set()) {
    this.bugs = bugs;
  }

  reset({ seed }: { seed: number }): Observation<Croft> {
    this.croft = newCroft();
    this.dice = seededDice(seed);
    return this.show('Day 1. The croft is yours for a fortnight, with one fleece and two empty vats.');
  }

  act(action: Action): Observation<Croft> {
    const wanted = spell(action);
    if (!this.chores().some((chore) => spell(chore) === wanted)) return this.show('You cannot do that now.', true);
    return this.show(this.work(action));
  }

  save(): string {
    return JSON.stringify({ croft: this.croft, dice: this.dice.state });
  }

  load(saved: unknown): Observation<Croft> {
    const { croft, dice } = JSON.parse(String(saved));
    this.croft = croft;
    this.dice.state = dice;
    return this.show(`You take up day ${this.croft.day} where you left it.`);
  }

  private show(text: string, rejected = false): Observation<Croft> {
    const state = structuredClone(this.croft);
    return { state, text, rejected, actions: this.chores(), over: state.ending !== null };
  }

  private count(item: string): number {
    return this.croft.store[item] ?? 0;
  }

  private add(item: string, amount: number) {
    const total = this.count(item) + amount;
    if (total === 0) delete this.croft.store[item];
    else this.croft.store[item] = total;
  }

  private book(note: string, pence: number) {
    this.croft.purse += pence;
    this.croft.ledger.push([this.croft.day, note, pence]);
  }

  private chores(): Action[] {
    const { ending, stamina, vats, line } = this.croft;
    if (ending) return [];
    const chores: Action[] = [{ kind: 'sleep' }];
    if (stamina >= EFFORT.forage) {
      for (const plant of PLANTS) chores.push({ kind: 'forage', plant });
    }
    if (stamina >= EFFORT.spin && this.count('fleece') > 0) chores.push({ kind: 'spin' });
    for (const [index, vat] of vats.entries()) {
      if (vat) {
        const fits = line.length + vat.skeins <= LINE_PEGS;
        if (vat.nights === 0 && fits && stamina >= EFFORT.hang) chores.push({ kind: 'hang', vat: index });
        chores.push({ kind: 'drain', vat: index });
      } else if (stamina >= EFFORT.steep) {
        const baths = BATHS.filter(({ yarn, plant }) => this.count(yarn) > 0 && this.count(plant) > 0);
        for (const { colour } of baths) chores.push({ kind: 'steep', vat: index, colour });
      }
    }
    return [...chores, ...this.loomWork(), ...this.marketErrands()];
  }

  private loomWork(): Action[] {
    const { stamina } = this.croft;
    const work: Action[] = [];
    for (const colour of Object.keys(SCARF_PRICES)) {
      if (stamina >= EFFORT.scarf && this.count(`${colour} yarn`) >= 2) {
        work.push({ kind: 'weave', piece: `${colour} scarf` });
      }
    }
    const needed = this.bugs.has('blanket-at-scarf-stamina') ? EFFORT.scarf : EFFORT.blanket;
    if (stamina >= needed && COLOURS.every((colour) => this.count(`${colour} yarn`) > 0)) {
      work.push({ kind: 'weave', piece: 'blanket' });
    }
    return work;
  }

  private marketErrands(): Action[] {
    const { purse, meals, stamina, hasAwning, vats, store } = this.croft;
    const wanted: Record<string, boolean> = {
      stew: meals < 2 && stamina < FULL_STAMINA,
      awning: !hasAwning,
      vat: vats.length < 3,
    };
    const errands: Action[] = [];
    for (const [item, price] of Object.entries(SHOP)) {
      if (purse >= price && (wanted[item] ?? true)) errands.push({ kind: 'buy', item });
    }
    for (const piece of Object.keys(store)) {
      if (piece === 'blanket' || piece.endsWith('scarf')) errands.push({ kind: 'sell', piece });
    }
    return errands;
  }

  private work(action: Action): string {
    switch (action.kind) {
      case 'forage':
        return this.forage(action.plant as Plant);
      case 'spin':
        this.croft.stamina -= EFFORT.spin;
        this.add('fleece', -1);
        this.add('white yarn', 2);
        return 'You spin a fleece into 2 skeins of white yarn.';
      case 'steep':
        return this.steep(Number(action.vat), action.colour as Colour);
      case 'hang':
        return this.hang(Number(action.vat));
      case 'drain':
        return this.drain(Number(action.vat));
      case 'weave':
        return this.weave(String(action.piece));
      case 'buy':
        return this.buy(action.item as keyof typeof SHOP);
      case 'sell':
        return this.sell(String(action.piece));
      default:
        return this.sleep();
    }
  }

  private forage(plant: Plant): string {
    const found = plant === 'weld' ? this.dice.between(1, 2) : this.dice.between(0, 1);
    this.croft.stamina -= EFFORT.forage;
    this.add(plant, found);
    return found > 0 ? `You come home with ${found} ${plant}.` : `You find no ${plant} this time.`;
  }

  private steep(index: number, colour: Colour): string {
    const bath = BATHS.find((each) => each.colour === colour);
    if (!bath) return 'You know no such dye.';
    const skeins = Math.min(2, this.count(bath.yarn));
    this.croft.stamina -= EFFORT.steep;
    this.add(bath.yarn, -skeins);
    this.add(bath.plant, -1);
    const loaded = this.bugs.has('half-load-doubles') ? 2 : skeins;
    this.croft.vats[index] = { colour, skeins: loaded, nights: STEEPING_NIGHTS[colour] };
    return `You lower ${skeins} ${bath.yarn} into a bath of ${bath.plant}.`;
  }

  private hang(index: number): string {
    const vat = this.croft.vats[index];
    if (!vat) return 'The vat is empty.';
    this.croft.stamina -= EFFORT.hang;
    this.croft.vats[index] = null;
    for (let skein = 0; skein < vat.skeins; skein++) this.croft.line.push(vat.colour);
    return `You peg out ${vat.skeins} ${vat.colour} yarn to dry.`;
  }

  private drain(index: number): string {
    const vat = this.croft.vats[index];
    if (!vat) return 'The vat is empty.';
    const wasBlue = vat.colour === 'green' && !this.bugs.has('drained-green-turns-white');
    const yarn = wasBlue ? 'blue yarn' : 'white yarn';
    this.croft.vats[index] = null;
    this.add(yarn, vat.skeins);
    return `You drain the vat and rinse out ${vat.skeins} ${yarn}.`;
  }

  private weave(piece: string): string {
    const garment: Garment = piece === 'blanket' ? 'blanket' : 'scarf';
    this.croft.stamina -= EFFORT[garment];
    if (garment === 'scarf') this.add(piece.replace('scarf', 'yarn'), -2);
    else for (const colour of COLOURS) this.add(`${colour} yarn`, -1);
    this.add(piece, 1);
    return `You cut a ${piece} from the loom.`;
  }

  private buy(item: keyof typeof SHOP): string {
    const { croft } = this;
    this.book(item, -SHOP[item]);
    if (item === 'stew') {
      croft.meals++;
      croft.stamina = Math.min(FULL_STAMINA, croft.stamina + 4);
    } else if (item === 'awning') {
      croft.hasAwning = true;
    } else if (item === 'vat') {
      croft.vats = this.bugs.has('new-vat-empties-old') ? [null, null, null] : [...croft.vats, null];
    } else {
      this.add(item, 1);
    }
    return `You pay ${SHOP[item]}d for the ${item}.`;
  }

  private sell(piece: string): string {
    const colour = piece.split(' ')[0] as keyof typeof SCARF_PRICES;
    const asking = piece === 'blanket' ? BLANKET_PRICE : SCARF_PRICES[colour];
    const price = Math.floor((asking * Math.max(2, 5 - this.croft.soldToday)) / 5);
    this.add(piece, -1);
    this.book(piece, price);
    this.croft.soldToday++;
    this.croft.takings += price;
    return `The ${piece} sells for ${price}d.`;
  }

  private dryLine(): string[] {
    const { croft } = this;
    if (croft.line.length === 0) return [];
    if (croft.weather === 'rain' && !croft.hasAwning) return ['The rain has kept the line wet.'];
    const dried = croft.line.splice(0);
    for (const colour of dried) this.add(`${colour} yarn`, 1);
    return [`You take in ${dried.length} dry yarn.`];
  }

  private sleep(): string {
    const { croft } = this;
    const news = this.dryLine();
    for (const vat of croft.vats) {
      if (vat) vat.nights = Math.max(0, vat.nights - 1);
    }
    if (croft.day % 4 === 0) {
      this.book('rent', -RENT);
      news.push(`The steward takes ${RENT}d in rent.`);
    }
    if (croft.purse < OVERDRAFT) croft.ending = 'evicted';
    else if (croft.day === LAST_DAY) croft.ending = 'season over';
    if (croft.ending) {
      const farewell = croft.ending === 'evicted' ? 'You are turned out of the croft' : 'The season ends';
      return [...news, `${farewell} with ${croft.purse}d to your name.`].join(' ');
    }
    const yesterday = croft.weather;
    croft.day++;
    croft.weather = WEATHERS[this.dice.between(0, WEATHERS.length - 1)] ?? 'sun';
    croft.stamina = croft.stamina <= 0 ? FULL_STAMINA - 2 : FULL_STAMINA;
    croft.meals = 0;
    if (!this.bugs.has('market-never-recovers')) croft.soldToday = 0;
    const sky = this.bugs.has('morning-tells-old-weather') ? yesterday : croft.weather;
    return [...news, `Day ${croft.day} dawns with ${sky}.`].join(' ');
  }
}
