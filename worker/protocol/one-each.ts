/** Makes a value for each key when it is first asked for, and keeps it as long as the key lives. */
export function oneEach<Key extends object, Value>(
  create: (key: Key) => Value,
): (key: Key) => Value {
  const made = new WeakMap<Key, Value>();
  return (key) => {
    const value = made.get(key) ?? create(key);
    made.set(key, value);
    return value;
  };
}
