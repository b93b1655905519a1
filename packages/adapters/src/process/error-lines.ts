/** What a runtime prints for an exception, which no game says as part of play. */
const TRACE_START = anyOf(
  /^Traceback \(most recent call last\)/,
  /^Exception in thread /,
  /^Unhandled (?:[Ee]xception|[Rr]ejection)[.:]/,
  /^Uncaught \S*(?:Error|[Ee]xception)/,
  /^thread '.*' (?:\(\d+\) )?panicked at/,
  /^panic: runtime error/,
  /^(?:USER )?SCRIPT ERROR:/,
  /^stack traceback:/,
  /^==\d+==ERROR: /,
  /^terminate called /,
  /^PHP Fatal error:/,
);
const FRAME = /^\s+(?:[Aa]t:? \S|File ".*", line \d)/;
const EXCEPTION = anyOf(
  /^(?:[\w$]+\.)*(?:[A-Z]\w*(?:Error|Exception)|Exception|Error(?= \[))(?: \[\w+\])?: (?!(?:none|null)$)\S/,
  /^(?:[\w$]+\.)+[A-Z]\w*(?:Error|Exception)$/,
);
/** A game has levels too, so a number counts only as pino and bunyan write it, beside a `msg`. */
const STRUCTURED = anyOf(
  /^\{.*"(?:level|levelname|severity)": ?"(?:error|ERROR|fatal|FATAL|critical|CRITICAL)"/,
  /^\{.*"level": ?[56]0,.*"msg":/,
  /^(?:\w+=(?:"[^"]*"|[^\s"]*) )*(?:level|lvl)="?(?:error|ERROR|fatal|FATAL)"? \w+=/,
);

const LEVEL = /\b(?:trace|debug|verbose|info|notice|warn|warning|(error)|(severe|fatal|panic)|(critical))\b/i;
/** What loggers put before the level: times, numbers and [tags]. A name may follow a time. */
const PREAMBLE = /^(?:[\s\d:.,/+|TZ-]|[AP]M\b|\[[^\]]*\]|\([^)]*\))*$/;
const NAME_AFTER_TIME = /(?<=\d:\d\d\S* (?:[-|] )?)[a-z_][\w.]* (?:[-|] )?$/;
const NOTHING_WRONG = /^(?:\W*(?:count|rate|level)\b|\W*(?:none|null|nil|false|no|[\d.]+%?|ok|success)\W*$)/i;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}

export function isTrace(error: string): boolean {
  return error.split('\n').some((line) => TRACE_START.test(line) || FRAME.test(line));
}

/** A line counts by its level or its exception, never because it mentions the word "error". */
export function isErrorLine(line: string): boolean {
  return TRACE_START.test(line) || EXCEPTION.test(line) || STRUCTURED.test(line) || hasErrorLevel(line);
}

function hasErrorLevel(line: string): boolean {
  // Only the first level on a line is the logger's; a later one belongs to the message.
  const match = LEVEL.exec(line);
  const [level = '', error, fatal, critical] = match ?? [];
  if (!match || !(error || fatal || critical)) return false;
  const before = line.slice(0, match.index);
  const after = line.slice(match.index + level.length);
  if (NOTHING_WRONG.test(after)) return false;

  const timed = /\d:\d\d/.test(before);
  const shouted = level === level.toUpperCase();
  const tag = /\[([^[\]]*)$/.exec(before);
  if (!PREAMBLE.test(tag ? before.slice(0, tag.index) : before.replace(NAME_AFTER_TIME, ''))) return false;
  if (tag) {
    const alone = /^ *\]/.test(after) && /^(?:.*\/|[\d:. ]*)$/.test(tag[1] ?? '');
    return (alone && (timed || !critical)) || (timed && shouted && PREAMBLE.test(tag[1] ?? ''));
  }
  if (error) return after.startsWith(':') || (shouted && /^\s/.test(after));
  // Games also speak of critical hits, fatal blows and panic, so these levels need a logger's punctuation.
  if (critical) return shouted && (/^:[\w.]+:/.test(after) || (timed && /^(?::| +[-|[])/.test(after)));
  if (/^ error\b/i.test(after)) return true;
  return (shouted || level === 'fatal') && (after.startsWith(':') || (timed && /^ +(?![ A-Z]+\b)/.test(after)));
}
