export interface NumberContext {
  /** The page's `lang`, which settles whether "1.234" is more than a thousand. */
  language: string;
  isWhole(text: string): boolean;
}

/** `words` has the text before each number, and then that after the last. */
export type NumberReader = (line: string, context: NumberContext) => { numbers: number[]; words: string[] };

/** Reads numbers as people print them, in any script. */
export function pageNumbers(): NumberReader {
  const POWERS: Record<string, number> = {
    ...{ k: 3, K: 3, M: 6, B: 9, bn: 9, T: 12 },
    ...{ 千: 3, 万: 4, 萬: 4, 億: 8, 亿: 8, 兆: 12, 천: 3, 만: 4, 억: 8 },
  };
  const PLAIN: Record<string, string> = { '，': ',', '．': '.', '٬': "'", '٫': '.', '’': "'" };
  // After a number or a word, a dash joins a range, a date or a name.
  const MINUS = String.raw`(?<![\p{LC}\d%])[-−–‒﹣－]`;
  const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}\s?)`;
  const SPACED = String.raw`[1-9]\d{0,2}(?:[\s']\d{3})+(?![\d:/])(?:[.,]\d+)?`;
  const DIGITS = String.raw`${SPACED}|\d+(?:[.,]\d+)*|(?<![\p{L}\d.])\.\d+`;
  const SCALE = String.raw`e[+-]?\d+|(?:[kKMBT]|bn)(?![\p{LC}\d])|[千万萬億亿兆천만억]`;
  const NUMBER = new RegExp(
    String.raw`(?<![\p{LC}\d])NaN(?![\p{L}\d])|(?:(${MINUS})${CURRENCY}?|(?<![\p{LC}\d])(?:${CURRENCY}|x)?)(${DIGITS})(${SCALE})?`,
    'gu',
  );

  /** Unicode keeps each script's digits in a run of ten. A digit of two code units is left alone, to keep places. */
  function plainDigit(digit: string): string {
    const code = digit.charCodeAt(0);
    let value = 0;
    while (/\p{Nd}/u.test(String.fromCharCode(code - value - 1))) value++;
    return digit.length === 1 ? String(value % 10) : digit;
  }

  function decimalMark(language: string): string | undefined {
    try {
      return language ? (0.5).toLocaleString(language, { numberingSystem: 'latn' })[1] : undefined;
    } catch {
      return undefined;
    }
  }

  /** As JavaScript writes it. Undefined for a list, a date or a version. */
  function decimal(digits: string, language: string, listed: boolean): string | undefined {
    if (/[\s']/.test(digits)) return digits.replace(/[\s']/g, '').replace(',', '.');
    if (/^\d*$/.test(digits)) return digits;
    const mark = decimalMark(language);
    const english = /^[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d+)?$/.test(digits);
    const continental = /^[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/.test(digits);
    const oneMark = /^\d*[.,]\d+$/.test(digits);
    if (english && !(oneMark && mark === ',')) return digits.replaceAll(',', '');
    if (continental && (!oneMark || mark === ',')) return digits.replaceAll('.', '').replace(',', '.');
    const isPair = digits.includes(',') && (mark === '.' || listed);
    return oneMark && !isPair ? digits.replace(',', '.') : undefined;
  }

  return (printed, { language, isWhole }) => {
    const line = printed.replace(/(?![0-9])\p{Nd}/gu, plainDigit).replace(/[，．٬٫’]/g, (mark) => PLAIN[mark] ?? mark);
    const numbers: number[] = [];
    const words: string[] = [];
    let end = 0;
    let myriad = 0;
    NUMBER.lastIndex = 0;
    for (let match = NUMBER.exec(line); match; match = NUMBER.exec(line)) {
      const [whole, minus, digits = 'NaN', scale = ''] = match;
      const at = match.index + whole.length - scale.length - digits.length;
      const before = line.slice(Math.max(0, match.index - 2), match.index);
      const listed = /\d,$/.test(before) || (/[([]$/.test(before) && /[)\]]/.test(line.charAt(NUMBER.lastIndex)));
      const apart = digits.includes(' ') && !isWhole(printed.slice(at, at + digits.length));
      let text = digits === 'NaN' ? digits : apart ? undefined : decimal(digits, language, listed);
      let power = POWERS[scale] ?? Number(scale.slice(1));
      if (text === undefined) {
        text = /^\d*\.\d+(?=,)|^\.?\d+/.exec(digits)?.[0] ?? '';
        power = 0;
        NUMBER.lastIndex = at + text.length;
      }
      // Dice such as "2d6" are no amount.
      if (/^\p{LC}+\d/u.test(line.slice(NUMBER.lastIndex))) continue;
      const size = Number(`${text}e${power}`);
      if (match.index === end && !minus && size < myriad) {
        // "1万2000" is one number.
        const head = numbers.pop() as number;
        numbers.push(head + Math.sign(head) * size);
      } else {
        words.push(printed.slice(end, match.index));
        numbers.push(minus ? 0 - size : size);
      }
      myriad = /\p{Lo}/u.test(scale) ? 10 ** power : 0;
      end = NUMBER.lastIndex;
    }
    return { numbers, words: [...words, printed.slice(end)] };
  };
}
