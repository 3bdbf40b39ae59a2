import { SlipwayError } from '#core';

/** A number that stands bare in YAML or JSON, and has seven digits or an exponent. */
const BARE =
  /(?=-?\d)(?<=[:=,[] *|- +|&\w+ +)-?(?:[1-9][\d_]{6,}(?:\.\d+)?|\d+(?:\.\d+)?[eE]\+?\d+)(?=\s*(?:[,}\]#]|$))/gm;
const EXPONENT = /\de\+\d\d/;
const BASE64_VALUE = /(?<=: ["']?)[A-Za-z\d+/]{7,}=*(?=["']?$)/gm;

/** The numbers in a text of values that Go may print with an exponent, as they are written. */
export function largeNumbersIn(values: string): string[] {
  return values.replaceAll(/^\s*#.*/gm, '').match(BARE) ?? [];
}

/** Whether a rendering or an error has a number as Go prints a large float, also in base64. */
export function hasExponent(text: string): boolean {
  const decoded = (text.match(BASE64_VALUE) ?? []).map((one) =>
    Buffer.from(one, 'base64').toString('latin1'),
  );
  return [text, ...decoded].some((one) => EXPONENT.test(one));
}

/** The whole numbers that a float cannot hold, by the digits of the nearest float. Those that are `given` come first. */
export function exactDigits(defaults: readonly string[], given: readonly string[]): Map<string, string> {
  const pairsOf = (numbers: readonly string[]) =>
    numbers
      .filter((one) => /^-?\d+$/.test(one) && !Number.isSafeInteger(Number(one)))
      .map((one) => [String(Number(one)), one] as const);
  const own = new Map(pairsOf(given));
  const [rounded, hidden] = pairsOf(given).find(([key, one]) => own.get(key) !== one) ?? [];
  if (rounded === undefined) return new Map([...pairsOf(defaults), ...own]);
  throw new SlipwayError(
    'INVALID_OPTION',
    `Helm reads the values ${hidden} and ${own.get(rounded)} as one and the same number. Give them as strings.`,
  );
}
