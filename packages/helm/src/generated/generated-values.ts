import { leavesOf } from '#core';
import type { KubeObject } from '#kube';
import type { HelmRelease } from '../release/format.ts';
import { renderingOf, type Rendering } from '../release/manifest.ts';
import { hasPem, isAging, pemOf } from './certificates.ts';
import { fieldsOf, plainTextOf, type Field } from '../render/differences.ts';

/** The functions of Helm's templates that answer differently each time. */
export const GENERATORS =
  /\b(rand[A-Z]\w+|uuidv4|gen(CA|PrivateKey|SelfSignedCert|SignedCert)\w*|htpasswd|bcrypt|encryptAES|shuffle)\b/;

/** A time of day, a Unix time, or a date and a time in one number. */
const CLOCK = /\d\d:\d\d:\d\d(\.\d+)?( m=\+[\d.]+)?|\b(1\d{9}|20\d{12})\b|m=\+[\d.]+/g;

/** The fields that a chart makes up anew, as two renderings of the same values show. */
export function generatedIn(
  one: Rendering,
  another: Rendering,
): { key: string; field: Field; other: string }[] {
  const others = fieldsOf(another);
  return lastingFields(one).flatMap(([key, field]) => {
    const twin = others.get(key);
    if (!twin || twin.text === field.text) return [];
    const other = plainTextOf(twin);
    return other.replaceAll(CLOCK, '') === plainTextOf(field).replaceAll(CLOCK, '')
      ? []
      : { key, field, other };
  });
}

/** False where all that differs from `previous` was given in the values, which spares a second rendering. */
export function mayRegenerate(next: Rendering, previous: readonly KubeObject[], values: unknown): boolean {
  const [olds, given] = [fieldsOf({ objects: previous, notes: '' }), new Set(leavesOf(values).map(String))];
  return lastingFields(next).some(([key, field]) => {
    const old = olds.get(key);
    return old !== undefined && old.text !== field.text && !given.has(plainTextOf(field));
  });
}

/** Whether a stored release has a certificate that is due to be renewed, should the chart have made it. */
export function hasAgingCertificate(stored: HelmRelease, now: number): boolean {
  const texts = [stored.manifest ?? '', ...(stored.hooks ?? []).map(({ manifest }) => manifest)];
  return (
    texts.some(hasPem) &&
    lastingFields(renderingOf(stored)).some(([, field]) => isAging(pemOf(plainTextOf(field)) ?? '', now))
  );
}

/** Annotations that change each time are there to roll the pods. */
function lastingFields(rendering: Rendering): [string, Field][] {
  return [...fieldsOf(rendering)].filter(([, { object, path }]) => object && !/(^|\.)metadata\./.test(path));
}
