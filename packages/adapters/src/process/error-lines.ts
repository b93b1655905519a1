/** What a runtime prints for an exception, which no game says as part of play. */
const TRACE_START =
  /^(?:Traceback \(most recent call last\)|Exception in thread |Unhandled (?:[Ee]xception|[Rr]ejection)[.:]|Uncaught \S*(?:Error|Exception|exception)|thread '.*' (?:\(\d+\) )?panicked at|(?:USER )?SCRIPT ERROR:|stack traceback:|(?:==\d+==)ERROR: |terminate called |PHP Fatal error:)/;
const EXCEPTION = /^(?:[\w$]+\.)*(?:[A-Z]\w*)?(?:Error|Exception)(?: \[\w+\])?: \S/;
const FRAME = /^\s+(?:[Aa]t:? \S|File ".*", line \d)/;

const ANY_LEVEL = /\b(?:trace|debug|verbose|info|notice|warn|warning|err|error|severe|critical|crit|fatal|panic)\b/i;
const ERROR_LEVEL = /^(?:err|error|severe|critical|crit|fatal|panic)$/i;
/** What loggers put before the level: times, numbers, [tags], and a logger's name between dashes or bars. */
const PREAMBLE = /^(?:[\s\d:.,/+|TZ-]|[AP]M\b|\[[^\]]*\]|\([^)]*\)|(?<= [-|] )[\w.]+(?= +[-|] ))*$/;
const NOTHING_WRONG = /^(?:\W*(?:count|rate|level)\b|\W*(?:none|null|nil|false|no|0|undefined|ok|success)\W*$)/i;

export function isTrace(lines: string[]): boolean {
  return lines.some((line) => TRACE_START.test(line) || FRAME.test(line));
}

/** A line counts by its level or its exception, never because it mentions the word "error". */
export function isErrorLine(line: string): boolean {
  if (line.startsWith('{'))
    return /"(?:level|levelname|severity)": ?(?:"(?:error|fatal|critical)"|[56]0\b)/i.test(line);
  if (TRACE_START.test(line)) return true;
  const exception = EXCEPTION.exec(line);
  if (exception) return !NOTHING_WRONG.test(line.slice(exception[0].length - 1));

  // Only the first level on a line is the logger's; a later one belongs to the message.
  const level = ANY_LEVEL.exec(line);
  if (!level || !ERROR_LEVEL.test(level[0])) return false;
  const before = line.slice(0, level.index);
  const after = line.slice(level.index + level[0].length);
  if (/(?:^|\s)(?:level|lvl)="?$/.test(before)) return true;
  if (NOTHING_WRONG.test(after)) return false;

  const plainError = /^error$/i.test(level[0]);
  const timed = /\d:\d\d/.test(before);
  const bracket = before.lastIndexOf('[');
  if (bracket > before.lastIndexOf(']')) {
    const closesTag = /^ *\]/.test(after) && /^\[(?:.*\/|[\d:. ]*)$/.test(before.slice(bracket));
    return closesTag && PREAMBLE.test(before.slice(0, bracket)) && (timed || !/^crit/i.test(level[0]));
  }
  if (!PREAMBLE.test(before)) return false;
  const shouted = level[0] === level[0].toUpperCase();
  if (plainError) return after.startsWith(':') || (shouted && /^\s/.test(after));
  // Games also speak of critical hits and fatal blows, so these levels need a logger's punctuation.
  if (/^crit/i.test(level[0])) return shouted && (/^:[\w.]+:/.test(after) || (timed && /^(?::| +[-|[])/.test(after)));
  return /^(?::| error\b)/i.test(after) || (shouted && timed && /^ +(?![A-Z]+\b)/.test(after));
}
