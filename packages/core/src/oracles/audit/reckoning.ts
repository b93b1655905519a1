import { wordsOfName } from '../inferred/reading/deed.ts';
import type { Book, Row, Shift } from './book.ts';
import type { Gauge } from './gauges.ts';
import { type Mention, sumsTo, type Term } from './mentions.ts';

/** `holds`: a gauge moved by the number. `stands`: one stands at it, which a fixed number may do by chance. */
export type Verdict = 'holds' | 'stands' | 'fails' | 'unclear';

/** One number in a step's text, held against that step's changes. */
export class Reckoning {
  private readonly book: Book;
  private readonly row: Row;
  private readonly mention: Mention;
  /** The gauges that the number's unit could mean. */
  private readonly named: Gauge[];
  /** Their shifts, or all shifts if it names none. */
  private readonly moved: Shift[];
  private readonly others: Mention[];

  constructor(book: Book, row: Row, mention: Mention) {
    this.book = book;
    this.row = row;
    this.mention = mention;
    this.named = book.gaugesIn(mention);
    this.moved = row.shifts.filter(({ gauge }) => this.named.length === 0 || this.named.includes(gauge));
    this.others = row.sentences.flatMap(({ mentions }) => mentions).filter((other) => other !== mention);
  }

  verdict(): Verdict {
    const { row, mention } = this;
    if (this.moved.some(({ gauge, by }) => sumsTo(by, mention, this.alsoMoving(gauge)))) return 'holds';
    if (this.isALevel()) return 'stands';
    if (Object.values(row.step.action).includes(mention.amount) || this.isCountedElsewhere()) return 'holds';
    // A number may be inside a record that came or went whole.
    const isHidden = row.changes.some(({ before, after }) => typeof before === 'object' || typeof after === 'object');
    return isHidden || this.isBlurred() ? 'unclear' : 'fails';
  }

  private alsoMoving(gauge: Gauge): Term[] {
    const { book, row } = this;
    if (this.named.length === 0) return [];
    const isSpare = (other: Mention): boolean =>
      book.gaugesIn(other).length === 0 &&
      other.unit.length === 0 &&
      !row.shifts.some(({ by, after }) => Math.abs(by) === other.amount || after === other.amount);
    const told = this.others.filter((other) => gauge.isIn(other) || isSpare(other));
    return [...told.slice(0, 6), ...book.silentAmounts(gauge, row).slice(0, 2)];
  }

  private isALevel(): boolean {
    const { named, mention, row } = this;
    const { amount, sign, unit } = mention;
    const { state, previous } = row.step;
    const shown = named.length > 0 && unit.length > 0 ? named : [...named, ...this.book.gaugesNear(row)];
    if (sign < 0) return [...shown, ...row.shifts.map(({ gauge }) => gauge)].some((one) => one.in(state) === -amount);
    if (sign > 0) return false;
    // A total may be told before the step's last change to it.
    const stoodThere = ({ gauge, after }: Shift): boolean =>
      after === amount || (row.said.has(gauge.name[0] ?? '') && sumsTo(after, mention, this.othersOf(gauge)));
    return shown.some((one) => one.in(state) === amount || one.in(previous) === amount) || row.shifts.some(stoodThere);
  }

  /** "3 buns" may be counted in a gauge with quite another name. */
  private isCountedElsewhere(): boolean {
    const fits = ({ gauge, by }: Shift): boolean =>
      sumsTo(by, this.mention, []) && this.othersOf(gauge).length === 0 && !this.book.isNamedInText(gauge);
    return this.named.length > 0 && this.moved.length === 0 && this.row.shifts.some(fits);
  }

  /** Whether something else in the step could have changed the amount. */
  private isBlurred(): boolean {
    const { named, moved, others, mention } = this;
    const meant = moved.length > 0 ? moved.map(({ gauge }) => gauge) : named;
    if (meant.some((gauge) => this.wasStopped(gauge))) return true;
    if (named.length === 0)
      return mention.amount === 0 || moved.some(({ by }) => sumsTo(by, mention, others.slice(0, 4), 1));
    // Income that is told only as a total hides what else was added or taken.
    const isTotalled = others.some(
      ({ unit, lead }) => unit.length === 0 && meant.some(({ name }) => wordsOfName(lead)[0] === name[0]),
    );
    const isLevelling = this.row.shifts.some(({ gauge }) => gauge.name.includes('level'));
    return isTotalled || (isLevelling && named.some(({ name }) => name.includes('xp')));
  }

  private wasStopped(gauge: Gauge): boolean {
    const { step } = this.row;
    const { amount, sign } = this.mention;
    const [from, to] = [gauge.in(step.previous) ?? 0, gauge.in(step.state) ?? 0];
    const wrongWay = to === 0 ? sign > 0 : sign < 0 && to <= from;
    const due = this.othersOf(gauge).reduce((total, other) => total + other.amount, amount);
    return gauge.moves && !wrongWay && this.book.isAtStop(gauge, step) && (Math.abs(to - from) < due || to !== 0);
  }

  private othersOf(gauge: Gauge): Mention[] {
    return this.others.filter((other) => gauge.isIn(other));
  }
}
