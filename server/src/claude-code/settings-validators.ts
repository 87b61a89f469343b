// Validator combinators for the settings schema. Each error has a JSON path and describes the valid values.
import { isObject } from '../syntax/json.ts';

export type JsonPath = (string | number)[];

export interface SettingsTypeError {
  /** The JSON path of the invalid or missing value. */
  path: JsonPath;
  /** A description of the valid values, such as "a list of strings". */
  expected: string;
}

export type Validator = (value: unknown, path: JsonPath) => SettingsTypeError[];
type Predicate = (value: unknown) => boolean;

export const splitNames = (names: string) => names.split(/\s+/);
export const isString = (value: unknown) => typeof value === 'string';

export function createValidator(expected: string, predicate: Predicate): Validator {
  return (value, path) => (predicate(value) ? [] : [{ path, expected }]);
}
export function when(predicate: Predicate, validator: Validator): Validator {
  return (value, path) => (predicate(value) ? validator(value, path) : []);
}
export function intersection(...validators: Validator[]): Validator {
  return (value, path) => validators.flatMap((validator) => validator(value, path));
}
export const union = (expected: string, ...validators: Validator[]) =>
  createValidator(expected, (value) => validators.some((validator) => validator(value, []).length === 0));
export const nullable = (validator: Validator) => when((value) => value !== null, validator);
export const whenObject = (validator: Validator) => when(isObject, validator);
export const constrainNumber = (expected: string, predicate: (value: number) => boolean) =>
  createValidator(expected, (value) => typeof value === 'number' && predicate(value));
export const integerAtLeast = (min: number) =>
  constrainNumber(`a whole number, ${min} or more`, (value) => Number.isSafeInteger(value) && value >= min);

export const string = createValidator('a string', isString);
export const strings = array(string, 'a list of strings');
export const boolean = createValidator('true or false', (value) => typeof value === 'boolean');
export const number = constrainNumber('a number', Number.isFinite);

export function oneOf(names: string): Validator {
  const allowed = splitNames(names);
  const quoted = `"${allowed.join('", "')}"`;
  return createValidator(
    allowed.length > 1 ? `one of ${quoted}` : quoted,
    (value) => isString(value) && allowed.includes(value),
  );
}

export function array(item: Validator, expected = 'a list of objects'): Validator {
  return (value, path) =>
    Array.isArray(value) ? value.flatMap((element, index) => item(element, [...path, index])) : [{ path, expected }];
}

/** Validates an object with arbitrary keys. Claude Code ignores `__proto__`. */
export function record(item: Validator): Validator {
  return (value, path) =>
    isObject(value)
      ? Object.entries(value).flatMap(([key, element]) => (key === '__proto__' ? [] : item(element, [...path, key])))
      : [{ path, expected: 'an object' }];
}

/** Each key of `fields` is a list of property names. `name!` is required. Of `name|alias`, the first present applies. */
export function object(fields: Record<string, Validator>): Validator {
  const rules = Object.entries(fields).flatMap(([names, validator]) =>
    splitNames(names).map((name) => ({
      keys: name.replace('!', '').split('|'),
      required: name.endsWith('!'),
      validator,
    })),
  );
  return (value, path) => {
    if (!isObject(value)) return [{ path, expected: 'an object' }];
    return rules.flatMap(({ keys, required, validator }) => {
      const key = keys.find((name) => required || Object.hasOwn(value, name));
      return key === undefined ? [] : validator(value[key], [...path, key]);
    });
  };
}
