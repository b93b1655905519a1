/** What a runtime prints for an exception, which no game says as part of play. */
const TRACE_START = anyOf(
  /^Traceback \(most recent call last\)/,
  /^Exception in thread /,
  /^Unhandled (?:[Ee]xception|[Rr]ejection)[.:]/,
  /^Uncaught \S*(?:Error|[Ee]xception)/,
  /^thread '.*' (?:\(\d+\) )?panicked at/,
  /^panic: runtime error/,
  /^lua[\w.]*: \S+:\d+: /,
  /^\S+:\d+:in [`'].*: .* \([A-Z][\w:]*\)$/,
  /^\*\* \([\w.]+Error\) /,
  /^(?:USER )?SCRIPT ERROR:/,
  /^==\d+==ERROR: /,
  /^terminate called /,
  /^PHP Fatal error:/,
);
/** A line that only a stack trace has, in JavaScript, Java and C#, Python, Ruby, Go, Lua, Rust, PHP, C and Dart. */
const FRAME = anyOf(
  /^\s+at .*(?:\.\w+|[\]>]|node:[\w/]+):\d+:\d+\)?(?: \{)?$/,
  /^\s+at [\w$`<>+/@-]+(?:\.[\w$`<>+/@|,[\]-]*)+(?:\(.*\)| \(.*\) [[<]\w)/,
  /^\s+File ".*", line \d/,
  /^(?:\s+(?:\d+: )?from )?\S+:\d+:in [`']/,
  /^goroutine \d+ \[.*\]:$/,
  /^\t\S+\.go:\d+/,
  /^stack (?:traceback|backtrace):/,
  /^\s*#\d+ .*\.\w+(?::\d+|\(\d+\):)/,
);
const EXCEPTION = anyOf(
  /^(?:[\w$]+\.)*(?:[A-Z]\w*(?:Error|Exception)|Exception|Error(?= \[))(?: \[\w+\])?: (?!(?:none|null)$)\S/,
  /^(?:[\w$]+\.)+[A-Z]\w*(?:Error|Exception)$/,
);
/** Error levels in forms that no story has. */
const LOGGER = anyOf(
  // Serilog, zerolog and logrus
  /^\[?[\d:.,/+ TZ-]*\d:\d\d[\d:.,+ Z-]*(?:[AP]M)? ?\[?(?:ERR|FTL|PNC)[\] ]/,
  /^(?:\[(?:ERR|FTL)\] |(?:ERRO|FATA|PANI)\[)/,
  // .NET
  /^(?:[\d:.,/+ TZ[\]-]*\d\]? ?)?(?:fail|crit): [\w.+`<>]+\[\d+\]/,
  // Unreal
  /^(?:\[[^\]]*\])*Log\w+: ?(?:Error|Fatal): /,
  /^(?:\[[\d.:-]+\]\[[ \d]+\])\w+: ?(?:Error|Fatal): /,
  // logcat
  /^(?:[\d-]+ [\d:.]+ )?[EF]\/[\w.$-]{2,} *(?:\( *\d+\))?: /,
  /^[\d-]+ [\d:.]+ +\d+[ -]+\d+ (?:\S+ +){0,2}[EF] /,
  // glog, Chromium, Ruby, Python and Laravel
  /^[EF]\d{4,8} \d\d:\d\d:\d\d/,
  /^\[[\d:/.]+:(?:ERROR|FATAL):/,
  /^[EF], \[\d{4}-/,
  /^(?:ERROR|CRITICAL):[\w.]+:/,
  /^[\w.]+ - (?:ERROR|CRITICAL) - /,
  /^\[\d{4}-[^\]]*\] \w+\.(?:ERROR|CRITICAL): /,
);
const JSON_LEVEL = /"(?:level|level_?name|log\.?level|lvl|severity|@l|@level)": ?"?(\w+)/i;
const LOGFMT_LEVEL = /^(?=\S+=.* \S+=)(?:[\w.]+=(?:"(?:[^"\\]|\\.)*"|[^\s"]*) )*?(?:level|lvl|severity)="?(\w+)/;
const ERROR_LEVEL = /^(?:error|err|eror|fatal|critical|crit|severe|d?panic)$/i;

const LEVEL =
  /\b(?:trace|debug|dbg|verbose|info|inf|notice|warn|warning|wrn|(error)|(severe|fatal|panic)|(critical))\b/i;
/** What loggers put before the level: times, numbers and [tags]. A name may follow a time. */
const PREAMBLE =
  /^(?:(?:[A-Z][a-z]{2},? +){1,2}(?=\d.*\d:\d\d))?(?:[\s\d:.,/+|TZ-]|[AP]M\b|UTC\b|\[[^\]]*\]|\([^)]*\))*$/;
const NAME_AFTER_TIME = /(?<=\d:\d\d\S* (?:[-|] )?)(?:[\w.-]+ [\w.-]+\[\d+\]:|[A-Za-z_][\w.]*) (?:[-|] )?$/;
/** "Error: you cannot go that way", or a line that is all in capitals. */
const STORY = /^\s*(?:(?:Error|Exception|Fatal error|Fatal Error|panic): |[A-Z ]+: [^a-z]*$)/;
const NOTHING_WRONG = /^(?:\W*(?:count|rate|level)\b|\W*(?:none|null|nil|false|no|[\d.]+%?|ok|success)\W*$)/i;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}

export function isTrace(error: string): boolean {
  return error.split('\n').some((line) => TRACE_START.test(line) || FRAME.test(line));
}

/** A line counts by its level or its exception, never because it mentions the word "error". */
export function isErrorLine(line: string): boolean {
  return (
    TRACE_START.test(line) || EXCEPTION.test(line) || isStructured(line) || LOGGER.test(line) || hasErrorLevel(line)
  );
}

export function isFrame(line: string): boolean {
  return FRAME.test(line);
}

/** For an error line: whether a game might also say it to its player. */
export function mayBeStory(line: string): boolean {
  return STORY.test(line) && !TRACE_START.test(line);
}

/** For an error line: whether it has more of a logger about it than a level. */
export function isLoggerLine(line: string): boolean {
  return LOGGER.test(line) || isStructured(line) || /^\W?\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d/.test(line);
}

/** Whether a line is a warning or a note, to which a runtime may add a trace. */
export function isLowerLevel(line: string): boolean {
  const [level, ...errorLevels] = LEVEL.exec(line.slice(0, 60)) ?? [];
  const shown = level !== undefined && (level === level.toUpperCase() || /^\W*\w+[\]:]/.test(line));
  return /\w*Warning: /.test(line) || (shown && !errorLevels.some(Boolean));
}

/** Only the first level counts. A game has levels too, so a number does only as pino and bunyan write it. */
function isStructured(line: string): boolean {
  const [, level = ''] = (line.startsWith('{') ? JSON_LEVEL : LOGFMT_LEVEL).exec(line) ?? [];
  return ERROR_LEVEL.test(level) || (/^[56]0$/.test(level) && /"(?:msg|pid)":/.test(line));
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
  if (error) return after.startsWith(':') || (shouted && /^\s/.test(after)) || (timed && /^(?:\t| *\|)/.test(after));
  // Games also speak of critical hits, fatal blows and panic, so these levels need a logger's punctuation.
  if (critical)
    return shouted && (/^:[\w.]+:/.test(after) || (timed && /^(?::|\t| *\|| +[-[]| +[\w.]+:| in \w+:)/.test(after)));
  if (/^ error\b/i.test(after)) return true;
  return (
    (shouted || level === level.toLowerCase()) &&
    (after.startsWith(':') || (timed && /^(?:[|\t]| +(?![ A-Z]+\b))/.test(after)))
  );
}
