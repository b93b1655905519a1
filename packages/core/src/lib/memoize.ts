/** Remembers a pure function's answers. The cache is emptied when it is full, so that a long run cannot fill the heap. */
export function memoize<Value, Key = string>(work: (key: Key) => Value, limit = 20_000): (key: Key) => Value {
  const answers = new Map<Key, Value>();
  return (key) => {
    const known = answers.get(key);
    if (known !== undefined || answers.has(key)) return known as Value;
    const answer = work(key);
    if (answers.size >= limit) answers.clear();
    answers.set(key, answer);
    return answer;
  };
}
